package io.github.snowflakeid.internal.remote;

import io.github.snowflakeid.internal.remote.MarkServer.EntryKey;

/**
 * The time from one failover to the next, of which a namespace keeps the latest on record.
 *
 * @param failovers how many have been noticed so far
 * @param began when the failover was noticed, by the server's clock, or 0 before the first. It
 *     identifies the era, since it also rises past an era that the server has lost
 * @param floorMillis the time up to which any node may have been reserved before the failover
 * @param reachMillis the furthest that any process reserves time ahead of the server's clock
 * @param lineage the one that takes the writes
 */
record Era(long failovers, long began, long floorMillis, long reachMillis, String lineage) {
  static final EntryKey KEY = new EntryKey("", "era");

  /** For borrowed time, and for clocks that differ. */
  private static final long MARGIN_MILLIS = 5_000;

  /** The most that one process's clock is believed to be off. */
  private static final long SKEW_MILLIS = 60_000;

  /** The usual reach covers writers that put none on record, as those of 1.0.0. */
  static Era first(String lineage) {
    return new Era(0, 0, 0, FailoverStore.USUAL_REACH_MILLIS, lineage);
  }

  static Era parse(String text) {
    RecordText fields = new RecordText(text, 5);
    return new Era(
        fields.number(0), fields.number(1), fields.number(2), fields.number(3), fields.text(4));
  }

  String text() {
    return RecordText.of(failovers, began, floorMillis, reachMillis, lineage);
  }

  /**
   * Returns a process's reach as the server's clock measures it, in whole seconds of difference.
   * One wrong clock must not put all nodes years ahead.
   */
  static long reachOf(long ownReachMillis, long ownMillis, long serverMillis) {
    long ahead = Math.max(0, Math.min(ownMillis - serverMillis, SKEW_MILLIS));
    return ownReachMillis == 0 ? 0 : ownReachMillis + ahead / 1000 * 1000;
  }

  Era reaching(long millis) {
    return new Era(failovers, began, floorMillis, Math.max(reachMillis, millis), lineage);
  }

  /** Returns the era after this one and after another, which the server may have forgotten. */
  Era next(Era other, String newLineage, long serverMillis) {
    long reach = Math.max(reachMillis, other.reachMillis);
    return new Era(
        Math.max(failovers, other.failovers) + 1,
        Math.max(serverMillis, Math.max(began, other.began) + 1),
        Math.max(serverMillis + reach + MARGIN_MILLIS, Math.max(floorMillis, other.floorMillis)),
        reach,
        newLineage);
  }

  /** Returns the floor, or 0 for a process whose clock is well past it anyway. */
  long floorAt(long ownMillis) {
    return ownMillis < floorMillis + SKEW_MILLIS ? floorMillis : 0;
  }

  /** Returns a node's mark, with the renewals added that it may have lost beyond the floor. */
  long skipNode(long mark) {
    return mark > floorMillis ? mark + reachMillis : mark;
  }
}
