package io.github.snowflakeid.internal.generator;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** Hands out each slot once, in order. Once sealed it yields only negative numbers. */
@SuppressWarnings("UnusedVariable") // The padding gives the contended field its own cache line.
class SlotCounter {
  // Unlike a VarHandle, an updater adds nothing to the JVM's start-up.
  private static final AtomicLongFieldUpdater<SlotCounter> NEXT =
      AtomicLongFieldUpdater.newUpdater(SlotCounter.class, "next");

  private long a1, a2, a3, a4, a5, a6, a7;
  private volatile long next;
  private long z1, z2, z3, z4, z5, z6, z7;

  SlotCounter(long first) {
    next = first;
  }

  final long draw() {
    return NEXT.getAndIncrement(this);
  }

  /** Draws {@code target} if the counter is below {@code floor}, else the next slot. */
  final long jump(long floor, long target) {
    for (long seen = next; seen >= 0 && seen < floor; seen = next) {
      if (NEXT.compareAndSet(this, seen, target + 1)) {
        return target;
      }
    }
    return draw();
  }

  /** The first slot not yet drawn, at most {@code end}. A sealed counter is at its end. */
  final long position(long end) {
    return clamp(next, end);
  }

  /** Ends all drawing, and returns the position. */
  final long seal(long end) {
    return clamp(NEXT.getAndSet(this, Long.MIN_VALUE), end);
  }

  private static long clamp(long slot, long end) {
    return slot < 0 ? end : Math.min(slot, end);
  }
}
