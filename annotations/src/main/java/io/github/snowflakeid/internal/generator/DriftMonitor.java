package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicInteger;

/** Logs when timestamps leave the clock, and when they are back. */
final class DriftMonitor {
  private static final int TRUE = 0;
  private static final int AHEAD = 1;
  private static final int STALE = 2;

  /** A store that is always slow makes times stale at every renewal. That is told this often. */
  private static final long QUIET = 60_000_000_000L;

  private final StoreClient link;
  private final Platform platform;
  private final long borrowable;
  private final AtomicInteger state = new AtomicInteger(TRUE);
  private volatile long quietUntil;

  DriftMonitor(GeneratorConfig config, Platform platform, StoreClient link) {
    this.link = link;
    this.platform = platform;
    quietUntil = platform.nanos();
    borrowable = config.maxLeadMillis + config.layout.tickMillis;
  }

  /** Takes how many milliseconds an ID is ahead of the clock, and whether it is from the tail. */
  void observe(long node, long lead, boolean inTail) {
    int before = state.get();
    // The second of slack keeps a lead that hovers at the limit from filling the log.
    boolean ahead = lead > borrowable + (before == AHEAD ? 0 : 1000);
    int after = ahead ? AHEAD : inTail ? STALE : TRUE;
    if (after == before
        || (after == STALE && platform.nanos() - quietUntil < 0)
        || !state.compareAndSet(before, after)) {
      return;
    }
    if (after == STALE) {
      quietUntil = platform.nanos() + QUIET;
    }
    switch (after) {
      case AHEAD -> link.say(Level.WARNING, ahead(node, lead));
      case STALE ->
          link.say(
              Level.WARNING,
              "stamps stale times until the store answers. Its IDs stay unique and increasing.");
      default -> link.say(Level.INFO, "follows the clock again.");
    }
    link.flush();
  }

  private static String ahead(long node, long lead) {
    return "stamps times "
        + lead
        + " ms ahead of the clock: the clock stepped back, or node "
        + node
        + " was reserved that far, or snowflakeid.start asks for it. Its IDs stay unique and"
        + " increasing. For true timestamps sooner, restart on another node (node=auto finds one).";
  }
}
