package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Segments with {@code block=1}. Each caller makes its own round trip and nothing is kept between
 * calls, so an ID is above every ID that any process returned before the call began.
 */
final class TicketGenerator extends Generator implements StoreClient.Task {
  private final ReentrantLock turn = new ReentrantLock(true);
  private final BlockReserver blocks;
  private long ticket;

  TicketGenerator(GeneratorConfig config, Platform platform) {
    super(config, platform);
    blocks = new BlockReserver(config, link);
  }

  @Override
  public long next() {
    long deadline = platform.nanos() + config.timeoutMillis * 1_000_000;
    StoreException failure = null;
    while (takeTurn(deadline)) {
      try {
        requireOpen();
        failure = link.call(this);
        if (failure == null) {
          return ticket;
        }
      } finally {
        turn.unlock();
        link.flush();
      }
      if (failure.isRefusal() || deadline - platform.nanos() < Renewer.PAUSE) {
        break;
      }
      platform.sleep(Renewer.PAUSE);
    }
    throw link.noId(failure);
  }

  @Override
  public boolean reserve(Store store) {
    ticket = blocks.reserve(store, 1).last();
    return true;
  }

  private boolean takeTurn(long deadline) {
    try {
      return turn.tryLock(deadline - platform.nanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      boolean taken = takeTurn(deadline);
      Thread.currentThread().interrupt();
      return taken;
    }
  }

  @Override
  void prepare() {
    // Nothing is reserved ahead.
  }

  @Override
  void stop() {
    if (takeTurn(platform.nanos() + config.timeoutMillis * 1_000_000)) {
      turn.unlock();
    }
  }

  @Override
  public Statistics statistics() {
    return statistics(-1, 0, 0);
  }
}
