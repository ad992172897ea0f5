package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Ticker;
import io.github.snowflakeid.internal.generator.SlotRange.Limits;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.store.Store;

/**
 * Issues timestamped IDs from a {@link SlotRange} that the store has reserved.
 *
 * <p>An ID is one slot drawn from the range's counter. The draw alone decides uniqueness and order;
 * the clock only moves the counter forward, so no clock can cause a duplicate.
 *
 * <ol>
 *   <li>A slot is issued only if it is below its own range's end, which rises only after the
 *       store's mark has. Otherwise a restart could reissue it.
 *   <li>A range is sealed before its successor is published, and the successor starts at a later
 *       tick. Otherwise a slow caller could draw a lower ID after a higher one was returned.
 *   <li>A hot generator grants itself a run of slots that need no look at the clock. The run ends
 *       with the {@link Ticker}'s beat. Otherwise the first ID after a pause would be stale.
 * </ol>
 */
final class SnowflakeGenerator extends Generator implements StoreClient.Task {
  /** From this many IDs in a millisecond, the ticker costs less than the clock. */
  private static final int HOT = 128;

  /** The most IDs between two looks at the clock. */
  private static final int MAX_RUN = 1024;

  private final BitLayout layout;
  private final SpanReserver spans;
  private final Pacer pacer;
  private final DriftMonitor drift;
  private final Renewer renewer;
  private final long run;
  private volatile SlotRange range = new SlotRange(-1, 0, new Limits(0, 0, 0));

  SnowflakeGenerator(GeneratorConfig config, Platform platform) {
    super(config, platform);
    layout = config.layout;
    spans = new SpanReserver(config, platform, link);
    pacer = new Pacer(config, platform);
    drift = new DriftMonitor(config, platform, link);
    renewer = new Renewer(link, this, config, platform);
    run = Math.max(1, Math.min(layout.slotsPerTick() / layout.tickMillis, MAX_RUN));
  }

  @Override
  public long next() {
    SlotRange current = range;
    long slot = current.draw();
    if (slot >= 0 && slot < current.fastEnd && current.beat == Ticker.beat()) {
      return layout.id(slot, current.node);
    }
    return nextByClock(current, slot);
  }

  private long nextByClock(SlotRange current, long slot) {
    for (int waits = 0; ; current = range, slot = current.draw()) {
      if (!awaitReserved(current, slot)) {
        continue;
      }
      Limits limits = current.limits;
      long millis = platform.millis();
      long now = layout.slotAt(millis);
      boolean inTail = now > limits.followTo() && slot < now;
      if (inTail && waits++ < Renewer.MAX_WAITS && renewer.awaitBriefly()) {
        continue;
      }
      long floor = Math.min(now, limits.followTo());
      if (slot < floor) {
        long target = scatter(floor);
        pacer.forgive(target);
        slot = current.jump(floor, target);
        if (slot < 0 || slot >= limits.end()) {
          continue;
        }
      }
      if (slot >= limits.renewAt()) {
        renewer.start();
      }
      admit(current, slot, limits.end(), millis, inTail);
      return layout.id(slot, current.node);
    }
  }

  /** Paces the slot, and the run after it if the generator is hot. */
  private void admit(SlotRange current, long slot, long end, long millis, boolean inTail) {
    boolean newMillisecond = current.millis != millis;
    if (newMillisecond) {
      current.millis = millis;
      current.firstSlot = slot;
      drift.observe(current.node, layout.millisOfSlot(slot) - millis, inTail);
    }
    boolean hot = slot - current.firstSlot >= HOT;
    long runEnd = slot + (hot ? Math.min(run, end - slot) : 1);
    pacer.admit(runEnd, layout.slotAt(millis) + layout.slotsPerTick());
    // Where the counter does not jump, two classes created in turn would get even and odd IDs.
    // A coin that skips a slot now and then swaps their sides.
    if (newMillisecond || slot - current.tossedAt >= MAX_RUN) {
      current.tossedAt = slot;
      if (platform.random(2) == 0) {
        current.draw();
      }
    }
    if (hot) {
      current.fastEnd = runEnd;
      current.beat = platform.beat();
    }
  }

  /** Starts a tick at a random sequence, so that slow traffic does not end in the same low bits. */
  private long scatter(long tickStart) {
    return tickStart + platform.random(layout.slotsPerTick());
  }

  /**
   * Returns true once the slot is reserved, or false once its range is replaced. A caller keeps its
   * slot meanwhile: a crowd that drew again after each renewal would outrun them all.
   */
  private boolean awaitReserved(SlotRange current, long slot) {
    while (true) {
      long seen = renewer.rounds();
      requireOpen();
      if (slot >= 0 && slot < current.limits.end()) {
        return true;
      }
      if (range != current) {
        return false;
      }
      renewer.await(seen);
    }
  }

  @Override
  public boolean reserve(Store store) {
    SlotRange old = range;
    Limits limits = old.limits;
    long position = old.position();
    if (position < limits.renewAt() && layout.slotAt(platform.millis()) <= limits.followTo()) {
      return false;
    }
    SpanReserver.Span span = spans.reserve(store, old.node, position, limits.end());
    long perTick = layout.slotsPerTick();
    if (span.adjoins()) {
      old.limits = Limits.between(Math.max(position, span.start()), span.end(), perTick);
    } else {
      long nextTick = (old.retire() + perTick - 1) & -perTick;
      long first = scatter(Math.max(span.start(), nextTick));
      pacer.forgive(first);
      range =
          new SlotRange(
              span.node(), first, Limits.between(Math.min(first, span.end()), span.end(), perTick));
    }
    return true;
  }

  @Override
  void prepare() {
    renewer.await(0);
  }

  @Override
  void stop() {
    range.seal(0);
    renewer.close();
  }

  @Override
  public Statistics statistics() {
    SlotRange current = range;
    Limits limits = current.limits;
    if (current.node < 0 || isClosed()) {
      return statistics(current.node, 0, 0);
    }
    long millis = platform.millis();
    long now = layout.slotAt(millis);
    long next = Math.max(current.position(limits.end()), Math.min(now, limits.followTo()));
    long lead = layout.millisOfSlot(next) - millis;
    boolean stale = next < now && link.isFailing();
    return statistics(current.node, limits.end() - next, stale ? lead : Math.max(lead, 0));
  }
}
