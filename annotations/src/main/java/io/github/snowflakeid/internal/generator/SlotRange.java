package io.github.snowflakeid.internal.generator;

/**
 * Reserved slots on one node, with their counter. A renewal that adjoins it moves its end. Any
 * other gets a new range, since a counter shared by two nodes would let IDs go backward in a race.
 */
final class SlotRange extends SlotCounter {
  /**
   * The landmarks of a reservation, as slots.
   *
   * @param renewAt where renewal begins, a quarter of the way
   * @param followTo the last tick to which the clock is followed; the rest is the outage tail
   * @param end the first slot that is not reserved, at the start of a tick
   */
  record Limits(long renewAt, long followTo, long end) {
    static Limits between(long position, long end, long slotsPerTick) {
      long length = end - position;
      return new Limits(position + length / 4, (position + length / 2) & -slotsPerTick, end);
    }
  }

  /** The node, or -1 for the empty range that a generator begins with. */
  final long node;

  /**
   * Above all IDs of earlier ranges. It is past the end if their callers outran this one's span.
   */
  private final long first;

  volatile Limits limits;

  /** Slots below this are issued with no look at the clock while the ticker is at {@link #beat}. */
  volatile long fastEnd;

  volatile long beat;

  // The latest millisecond seen, its first slot, and the slot of the latest coin toss. A race on
  // them only changes when a run is granted or a slot is skipped.
  long millis;
  long firstSlot;
  long tossedAt;

  SlotRange(long node, long first, Limits limits) {
    super(first);
    this.node = node;
    this.first = first;
    this.limits = limits;
  }

  long position() {
    return Math.max(first, position(limits.end()));
  }

  /** Seals the counter, and returns a slot above every one issued so far. */
  long retire() {
    return Math.max(first, seal(limits.end()));
  }
}
