package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds borrowed time. Each slot issued beyond the clock's tick adds its share of a tick to a
 * debt, which drains on the monotonic clock, so a wall clock that steps back causes no wait. A
 * caller waits while the debt is above {@code max-lead}.
 */
final class Pacer {
  private final Platform platform;
  private final double nanosPerSlot;
  private final long maxDebt;
  private final AtomicLong admitted = new AtomicLong();
  private final AtomicLong debtFreeAt;

  Pacer(GeneratorConfig config, Platform platform) {
    this.platform = platform;
    nanosPerSlot = config.layout.tickMillis * 1e6 / (double) config.layout.slotsPerTick();
    maxDebt = config.maxLeadMillis * 1_000_000;
    debtFreeAt = new AtomicLong(platform.nanos());
  }

  /** Makes slots below {@code end} free. Call it before the counter skips them. */
  long forgive(long end) {
    long before = admitted.get();
    while (before < end && !admitted.compareAndSet(before, end)) {
      before = admitted.get();
    }
    return before;
  }

  /** Returns when the slots below {@code end} may be issued. */
  void admit(long end, long endOfClocksTick) {
    long from = Math.max(forgive(end), endOfClocksTick);
    if (end <= endOfClocksTick) {
      return;
    }
    long cost = (long) Math.ceil((double) Math.max(end - from, 0) * nanosPerSlot);
    long now = platform.nanos();
    long before;
    long debt;
    do {
      before = debtFreeAt.get();
      debt = Math.max(before - now, 0) + cost;
    } while (!debtFreeAt.compareAndSet(before, now + debt));
    if (debt > maxDebt) {
      platform.sleep(debt - maxDebt);
    }
  }
}
