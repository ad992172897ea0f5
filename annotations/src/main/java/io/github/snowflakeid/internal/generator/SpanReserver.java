package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.Map;

/** Reserves spans of time on a node, by raising the node's mark. One thread calls it at a time. */
final class SpanReserver {
  /**
   * Reserved slots. The start is at the clock or, if that is taken, at the first free tick.
   *
   * @param adjoins whether all slots between the previous span and this one are reserved too
   */
  record Span(long node, long start, long end, boolean adjoins) {}

  private static final long FIRST_SPAN = 100;
  private static final long FIRST_STEP = 4;
  private static final long YEAR = 365 * 86_400_000L;

  private final GeneratorConfig config;
  private final BitLayout layout;
  private final Platform platform;
  private final StoreClient link;
  private final String space;
  private final long firstTick;
  private boolean used;
  private long firstUse;
  private boolean warnedOfSharing;
  private boolean warnedOfEnd;

  SpanReserver(GeneratorConfig config, Platform platform, StoreClient link) {
    this.config = config;
    this.platform = platform;
    this.link = link;
    layout = config.layout;
    space = layout.toString();
    // Tick 0 is skipped even without a start, since it holds the ID 0.
    firstTick = layout.tickOfId(config.start) + 1;
  }

  /** Takes the present range: its node or -1, its first unissued slot, and its end. */
  Span reserve(Store store, long ownNode, long position, long ownEnd) {
    long began = platform.nanos();
    if (!used) {
      used = true;
      firstUse = began;
    }
    long ownMark = layout.millisOfSlot(ownEnd);
    long positionTick = position >> layout.sequenceBits;
    long node = ownNode;
    long mark = ownMark;
    for (boolean known = ownNode >= 0; ; known = false) {
      if (!known) {
        Map<String, Long> marks = read(store);
        mark = markOf(ownNode, marks);
        node = ownNode;
        if (ownNode < 0 || mark > ownMark) {
          long soonest = layout.millisAt(Math.max(firstTick, positionTick));
          node = config.nodes.pick(marks, Math.max(platform.millis(), soonest), platform);
          mark = markOf(node, marks);
        }
      }
      // A store that has lost a write is not believed.
      long free = node == ownNode ? Math.max(mark, ownMark) : mark;
      long freeTick = Math.max(layout.tickAt(free + layout.tickMillis - 1), firstTick);
      long now = platform.millis();
      long endTick = endTick(freeTick, Math.max(layout.tickAt(now), positionTick));
      if (store.compareAndSet(space, Long.toString(node), mark, layout.millisAt(endTick))) {
        report(ownNode, node, mark - ownMark, now);
        boolean adjoins = node == ownNode && mark <= ownMark;
        long startTick = Math.max(adjoins ? 0 : freeTick, layout.tickAt(now));
        return new Span(
            node, startTick << layout.sequenceBits, endTick << layout.sequenceBits, adjoins);
      }
      if (platform.nanos() - began > config.timeoutMillis * 1_000_000) {
        throw StoreException.unavailable("Other processes kept reserving node " + node + " first.");
      }
    }
  }

  /**
   * A process reserves no more time than it has lived, beyond a small first span. So a crash loop
   * neither uses up the nodes nor drives a fixed node's mark ahead of the clock.
   */
  private long endTick(long freeTick, long nowTick) {
    if (Math.max(freeTick, nowTick) >= layout.endTick) {
      throw StoreException.refused(config.runsOut("ran out"));
    }
    long age = (platform.nanos() - firstUse) / 1_000_000;
    long span = Math.min(Math.max(age, FIRST_SPAN), config.horizonMillis);
    long step = Math.min(Math.max(age, FIRST_STEP), FIRST_SPAN);
    return Math.min(Math.max(nowTick + 1 + ticks(span), freeTick + ticks(step)), layout.endTick);
  }

  private long ticks(long millis) {
    return (millis + layout.tickMillis - 1) / layout.tickMillis;
  }

  private Map<String, Long> read(Store store) {
    String node = Long.toString(config.nodes.first());
    return config.nodes.isFixed() ? Map.of(node, store.read(space, node)) : store.readAll(space);
  }

  private static long markOf(long node, Map<String, Long> marks) {
    return marks.getOrDefault(Long.toString(node), 0L);
  }

  private void report(long ownNode, long node, long aboveOwnMark, long now) {
    if (ownNode >= 0 && node != ownNode) {
      link.say(
          Level.INFO, "moves from node " + ownNode + ", which is taken, to node " + node + ".");
    } else if (node == ownNode && aboveOwnMark < 0) {
      link.say(Level.WARNING, StoreClient.LOST_WRITES);
    } else if (node == ownNode && aboveOwnMark > 0 && !link.isFailing() && !warnedOfSharing) {
      // After a failure, the higher mark may be this generator's own write with its reply lost.
      warnedOfSharing = true;
      link.say(
          Level.WARNING,
          "shares node "
              + node
              + " with another generator. IDs stay unique, but timestamps run ahead. Give each its"
              + " own snowflakeid.node, or use auto.");
    }
    if (!warnedOfEnd && layout.millisAt(layout.endTick) - now < YEAR) {
      warnedOfEnd = true;
      link.say(Level.WARNING, "has under a year left: " + config.runsOut("runs out"));
    }
  }
}
