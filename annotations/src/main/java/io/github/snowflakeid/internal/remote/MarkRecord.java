package io.github.snowflakeid.internal.remote;

/**
 * What is on record about one mark, so that any process can tell how far a failover must skip it.
 *
 * @param era the latest era for which the mark's skip is decided
 * @param mark a value that the mark has reached, or that its skip has to reach
 * @param writtenMillis when this was written, by the server's clock
 * @param perMinute a counter's recent growth across the fleet, without skips
 * @param reachMillis how far ahead of their use a counter's numbers are reserved
 */
record MarkRecord(long era, long mark, long writtenMillis, long perMinute, long reachMillis) {
  static final long SAFETY_FACTOR = 10;

  private static final double MINUTE = 60_000;
  private static final long HOUR = 3_600_000;

  /** A shorter time would turn one burst into a huge rate. */
  private static final long SHORTEST_MILLIS = 1_000;

  static MarkRecord parse(String text) {
    RecordText fields = new RecordText(text, 5);
    return new MarkRecord(
        fields.number(0), fields.number(1), fields.number(2), fields.number(3), fields.number(4));
  }

  String text() {
    return RecordText.of(era, mark, writtenMillis, perMinute, reachMillis);
  }

  /**
   * Returns more than a counter can have grown by since this record. Both terms grow with time, so
   * a second failover that has lost the first one's skip goes further, even at a rate near 0.
   */
  long gap(long failoverMillis, long leastGap) {
    double age = (double) Math.max(0, Math.min(failoverMillis - writtenMillis, HOUR));
    double atRate = (double) perMinute * (age + (double) reachMillis) / MINUTE;
    return (long) ((double) leastGap * (1 + age / (10 * MINUTE)) + SAFETY_FACTOR * atRate);
  }

  /** Whether this is a minute old, or the counter grows at twice the rate that it tells. */
  boolean isOutdated(long newMark, long nowMillis, long leastGap) {
    long growth = newMark - mark;
    return (double) (nowMillis - writtenMillis) >= MINUTE
        || (growth > leastGap / SAFETY_FACTOR && rate(growth, nowMillis) / 2 > perMinute);
  }

  /** Takes the part of the growth that is demand. An earlier rate halves with each minute. */
  MarkRecord renewed(long newMark, long demand, long nowMillis, long block, long reach) {
    double minutes = (double) Math.max(nowMillis - writtenMillis, 0) / MINUTE;
    long faded = (long) ((double) perMinute * Math.pow(0.5, minutes));
    // However seldom large blocks are taken, the gap must hold several.
    long ofBlocks = reach == 0 ? 0 : (long) ((double) block * MINUTE / (double) reach);
    long rate = Math.max(rate(demand, nowMillis), Math.max(faded, ofBlocks));
    return new MarkRecord(era, Math.max(mark, newMark), nowMillis, rate, reach);
  }

  private long rate(long growth, long nowMillis) {
    long millis = Math.max(nowMillis - writtenMillis, SHORTEST_MILLIS);
    return (long) Math.ceil((double) growth * MINUTE / (double) millis);
  }
}
