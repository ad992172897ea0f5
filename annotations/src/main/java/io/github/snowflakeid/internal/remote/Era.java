package io.github.snowflakeid.internal.remote;

import io.github.snowflakeid.internal.remote.MarkServer.Key;

/**
 * The time from one failover to the next, of which a namespace keeps the latest on record.
 *
 * @param began when the failover was noticed, by the server's clock, or 0 before the first. It
 *     rises with each failover, so it also serves as the era's number
 * @param floorMillis the time up to which any node may have been reserved before the failover
 * @param reachMillis the furthest that any process reserves time ahead of its clock
 * @param lineage the one that takes the writes
 */
record Era(long began, long floorMillis, long reachMillis, String lineage) {
  static final Key KEY = new Key("", "era");

  /** The writes that a promoted replica may lack, as a time. */
  private static final long LAG_MILLIS = 10_000;

  /** For borrowed time, and for clocks that differ. */
  private static final long MARGIN_MILLIS = 5_000;

  /** The most that one process's clock is believed to be off. */
  private static final long SKEW_MILLIS = 60_000;

  /** A process whose reach is not on record yet has reserved no further than it has lived. */
  static Era first(String lineage) {
    return new Era(0, 0, LAG_MILLIS, lineage);
  }

  static Era parse(String text) {
    RecordText fields = new RecordText(text, 4);
    return new Era(fields.number(0), fields.number(1), fields.number(2), fields.text(3));
  }

  String text() {
    return RecordText.of(began, floorMillis, reachMillis, lineage);
  }

  Era reaching(long millis) {
    return new Era(began, floorMillis, Math.max(reachMillis, millis), lineage);
  }

  /** Returns the era after this one and after another, which the server may have forgotten. */
  Era next(Era other, String newLineage, long serverMillis, long ownMillis) {
    long reach = Math.max(reachMillis, other.reachMillis);
    // One wrong clock must not put all nodes years ahead.
    long now = Math.max(serverMillis, Math.min(ownMillis, serverMillis + SKEW_MILLIS));
    return new Era(
        Math.max(serverMillis, Math.max(began, other.began) + 1),
        Math.max(now + reach + MARGIN_MILLIS, Math.max(floorMillis, other.floorMillis)),
        reach,
        newLineage);
  }

  /** Returns the floor, or 0 for a process whose clock is well past it anyway. */
  long floorAt(long ownMillis) {
    return ownMillis < floorMillis + SKEW_MILLIS ? floorMillis : 0;
  }

  /** A node that ran ahead of the clock may have passed the floor in the lost renewals. */
  long skipNode(long mark) {
    long renewed = mark + LAG_MILLIS + reachMillis / 3;
    return renewed > floorMillis ? renewed : mark;
  }
}
