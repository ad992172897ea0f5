package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.stores.Step;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Segments with {@code block=1}. A caller's numbers come from a write that was sent after it asked,
 * and nothing is kept between calls. So an ID is above every ID that any process returned before
 * the call began. One write serves all who wait when it is sent.
 */
final class TicketGenerator extends Generator {
  /** One caller's wish. It is granted once, and may then fall short of {@link #wanted}. */
  private static final class Ticket {
    final int wanted;
    long first;
    volatile int granted;

    Ticket(int wanted) {
      this.wanted = wanted;
    }
  }

  private final Renewer renewer;
  private final BlockReserver blocks;

  /** In the order of arrival, and guarded by its own monitor. */
  private final Set<Ticket> waiting = new LinkedHashSet<>();

  TicketGenerator(GeneratorConfig config, Platform platform) {
    super(config, platform);
    renewer = new Renewer(config, platform, this::reserve);
    blocks = new BlockReserver(config, renewer.log);
  }

  @Override
  public long next() {
    return await(1, platform.nanos(), true).first;
  }

  @Override
  public long[] next(long[] ids) {
    long began = platform.nanos();
    for (int at = 0; at < ids.length; ) {
      Ticket ticket = await(ids.length - at, began, at == 0);
      for (int i = 0; i < ticket.granted; i++) {
        ids[at++] = ticket.first + i;
      }
    }
    return ids;
  }

  private Ticket await(int wanted, long began, boolean isFirstWait) {
    Ticket ticket = new Ticket(wanted);
    synchronized (waiting) {
      waiting.add(ticket);
    }
    try {
      if (isFirstWait) {
        renewer.tryOnThisThread();
      }
      for (long seen = renewer.rounds(); ticket.granted == 0; seen = renewer.rounds()) {
        requireOpen();
        renewer.await(seen, began);
      }
      return ticket;
    } finally {
      if (ticket.granted == 0) {
        synchronized (waiting) {
          waiting.remove(ticket);
        }
      }
    }
  }

  private Step reserve() {
    List<Ticket> batch;
    synchronized (waiting) {
      batch = List.copyOf(waiting);
    }
    long total = 0;
    for (Ticket ticket : batch) {
      total += ticket.wanted;
    }
    return total == 0
        ? Step.End.NOTHING_RESERVED
        : blocks.reserve(total, numbers -> grant(batch, numbers));
  }

  /** Only tickets of the batch get numbers: a later one asked after the write was sent. */
  private void grant(List<Ticket> batch, BlockReserver.Numbers numbers) {
    long after = numbers.after();
    synchronized (waiting) {
      for (Ticket ticket : batch) {
        if (after < numbers.last() && waiting.remove(ticket)) {
          int count = (int) Math.min(ticket.wanted, numbers.last() - after);
          ticket.first = after + 1;
          ticket.granted = count;
          after += count;
        }
      }
    }
  }

  @Override
  Renewer renewer() {
    return renewer;
  }

  @Override
  void stop() {
    renewer.close();
  }

  @Override
  public Statistics statistics() {
    return statistics(-1, 0, 0);
  }
}
