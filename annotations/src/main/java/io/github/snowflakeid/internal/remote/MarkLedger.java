package io.github.snowflakeid.internal.remote;

import static io.github.snowflakeid.store.Store.SEGMENTS;

import io.github.snowflakeid.internal.remote.EraTracker.Reading;
import io.github.snowflakeid.internal.remote.EraTracker.View;
import io.github.snowflakeid.internal.remote.MarkServer.EntryKey;
import io.github.snowflakeid.internal.remote.MarkServer.Rewrite;
import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link MarkRecord}s, and skips each mark once in each era before it is written. */
final class MarkLedger {
  /** What this client knows of one mark. A call that was given up may still be writing to it. */
  static final class Entry {
    final EntryKey key;

    /** The highest mark that this client has been granted. */
    volatile long granted;

    /** The latest increment, which is null for a node and for a counter that is only swapped. */
    volatile @Nullable Increment increment;

    private volatile long skippedInEra;
    private volatile long addedSinceRecord;
    private volatile @Nullable MarkRecord record;

    private Entry(EntryKey key) {
      this.key = key;
    }

    boolean isCounter() {
      return key.space().equals(SEGMENTS);
    }

    void grant(long mark, long added) {
      granted = Math.max(granted, mark);
      addedSinceRecord = added == 0 ? 0 : sum(addedSinceRecord, added);
    }
  }

  private static final long LEAST_GAP = 100_000;
  private static final long LEAST_GAP_IN_ORDER = 1_000;

  /** For this long after a failover, a counter that seems new may be one that was lost. */
  private static final long SUSPICION_MILLIS = 600_000;

  /** Growth beyond this many times a client's own is someone's raise, and no demand. */
  private static final double LARGEST_FLEET = 1_000;

  /** Each day brings new serial counters. To forget an entry costs only a look at its record. */
  private static final int MOST_SERIALS = 1_000;

  private final Map<EntryKey, Entry> entries = new HashMap<>();
  private final Map<EntryKey, Entry> serialsByLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private final EraTracker eras;
  private final long configuredGap;

  /** Takes the least gap, or -1 for the defaults. */
  MarkLedger(EraTracker eras, long configuredGap) {
    this.eras = eras;
    this.configuredGap = configuredGap;
  }

  synchronized Entry entry(String space, String name) {
    Map<EntryKey, Entry> known =
        name.startsWith(BatchStore.SERIAL_PREFIX) ? serialsByLastUse : entries;
    Entry entry = known.computeIfAbsent(new EntryKey(space, name), Entry::new);
    if (serialsByLastUse.size() > MOST_SERIALS) {
      serialsByLastUse.remove(serialsByLastUse.keySet().iterator().next());
    }
    return entry;
  }

  /**
   * Brings marks above all that an earlier era can have granted. The target goes on record first,
   * by compare-and-set, so processes that race, or take over from a dead one, share one skip.
   */
  void skip(MarkServer server, View view, List<Entry> written) throws Exception {
    Era era = view.era();
    List<Entry> due = written.stream().filter(entry -> entry.skippedInEra < era.began()).toList();
    for (int round = 0; !due.isEmpty(); round++) {
      if (round == FailoverStore.ROUNDS) {
        throw FailoverStore.unsettled();
      }
      Reading reading = load(server, view, due);
      Map<EntryKey, Long> marks = server.read(keys(due));
      List<Rewrite> plans = new ArrayList<>();
      Map<Entry, Long> targets = new HashMap<>();
      for (Entry entry : due) {
        MarkRecord record = recordIn(reading, entry);
        if (record == null || record.era() < era.began()) {
          long mark = Math.max(marks.getOrDefault(entry.key, 0L), entry.granted);
          plans.add(rewrite(reading, entry, plan(entry, record, mark, reading.view())));
        } else {
          // The floor is for all nodes, so no node's record holds it.
          targets.put(entry, Math.max(record.mark(), entry.isCounter() ? 0 : eras.floorInForce()));
        }
      }
      if (plans.isEmpty()) {
        boolean lastResort = round > 1; // One round plans, and one tries to swap.
        due = raise(server, era, due, marks, targets, lastResort);
      } else {
        server.rewriteRecords(era.lineage(), plans);
      }
    }
  }

  /**
   * Renews the records of counters that were just granted, where they are outdated or if forced.
   */
  void recordRates(MarkServer server, View view, List<Entry> counters, boolean forced)
      throws Exception {
    List<Entry> due = counters.stream().filter(e -> forced || isOutdated(e, view)).toList();
    if (due.isEmpty()) {
      return;
    }
    Reading reading = load(server, view, due);
    long now = reading.view().serverMillis();
    List<Rewrite> rewrites = new ArrayList<>();
    for (Entry entry : due) {
      if (forced || isOutdated(entry, reading.view())) {
        MarkRecord stored = recordIn(reading, entry);
        long before = Math.max(entry.granted - entry.addedSinceRecord, 0);
        MarkRecord old = stored == null ? MarkRecord.in(view.era(), before, now) : stored;
        long plausible = (long) (LARGEST_FLEET * (double) entry.addedSinceRecord);
        long demand = Math.min(entry.granted - old.mark(), plausible);
        MarkRecord renewed =
            old.renewed(entry.granted, demand, now, block(entry), reachMillis(entry));
        rewrites.add(rewrite(reading, entry, renewed));
        entry.record = renewed;
        entry.addedSinceRecord = 0;
      }
    }
    if (!rewrites.isEmpty()) {
      server.rewriteRecords(view.era().lineage(), rewrites);
    }
  }

  /** Keeps a node's record from raising it again, once it is lowered to this mark. */
  void lower(MarkServer server, View view, Entry node, long mark) throws Exception {
    Reading reading = load(server, view, List.of(node));
    MarkRecord old = recordIn(reading, node);
    if (old != null && old.mark() > mark) {
      server.rewriteRecords(
          view.era().lineage(), List.of(rewrite(reading, node, old.withMark(mark))));
    }
    node.granted = 0;
  }

  private MarkRecord plan(Entry entry, @Nullable MarkRecord old, long mark, View view) {
    Era era = view.era();
    long now = view.serverMillis();
    if (!entry.isCounter()) {
      return MarkRecord.in(era, era.skipNode(mark), now);
    }
    long gap = 0;
    if (old != null) {
      gap = old.gap(era, leastGap(entry));
    } else if (mark > 0 || now - era.began() < SUSPICION_MILLIS) {
      double once =
          Math.max((double) leastGap(entry), MarkRecord.SAFETY_FACTOR * (double) block(entry));
      // A counter from before the records may have lost its skip in any of the failovers.
      gap = (long) (mark > 0 ? once * (double) era.failovers() : once);
    }
    // The raise to a counter's start may be among the lost writes.
    Increment increment = entry.increment;
    long reached = Math.max(mark, increment == null ? 0 : increment.floor());
    long target = sum(old == null ? reached : Math.max(reached, old.mark()), gap);
    return new MarkRecord(
        era.failovers(),
        era.began(),
        target,
        now,
        old == null ? 0 : old.perMinute(),
        reachMillis(entry));
  }

  /**
   * Returns the entries that a rival kept from reaching their targets. A busy writer that knows no
   * eras, such as Leaf, can win every compare-and-set, so a counter's last resort is to add.
   */
  private static List<Entry> raise(
      MarkServer server,
      Era era,
      List<Entry> due,
      Map<EntryKey, Long> marks,
      Map<Entry, Long> targets,
      boolean lastResort)
      throws Exception {
    List<Entry> swapped = new ArrayList<>();
    List<Swap> swaps = new ArrayList<>();
    List<Entry> pushed = new ArrayList<>();
    List<Increment> increments = new ArrayList<>();
    for (Entry entry : due) {
      long mark = marks.getOrDefault(entry.key, 0L);
      long target = targets.getOrDefault(entry, 0L);
      if (mark >= target) {
        entry.skippedInEra = era.began();
      } else if (lastResort && entry.isCounter()) {
        pushed.add(entry);
        increments.add(new Increment(entry.key.name(), target - mark, 0, 0));
      } else {
        swapped.add(entry);
        swaps.add(new Swap(entry.key.space(), entry.key.name(), mark, target, 0));
      }
    }
    if (!increments.isEmpty()) {
      List<Added> results = server.addAll(era.lineage(), increments);
      for (int i = 0; i < pushed.size(); i++) {
        // A counter that is refused here is refused in the caller's write too.
        if (results.get(i).refusal() == null) {
          pushed.get(i).skippedInEra = era.began();
        }
      }
    }
    List<Boolean> won = swaps.isEmpty() ? List.of() : server.compareAndSetAll(era.lineage(), swaps);
    List<Entry> left = new ArrayList<>();
    for (int i = 0; i < swapped.size(); i++) {
      if (won.get(i)) {
        swapped.get(i).skippedInEra = era.began();
      } else {
        left.add(swapped.get(i));
      }
    }
    return left;
  }

  private boolean isOutdated(Entry entry, View view) {
    MarkRecord record = entry.record;
    return record == null
        || record.isOutdated(entry.granted, eras.serverMillis(view), leastGap(entry));
  }

  private long leastGap(Entry entry) {
    if (configuredGap >= 0) {
      return configuredGap;
    }
    boolean inOrder =
        reachMillis(entry) == 0 || entry.key.name().startsWith(BatchStore.SERIAL_PREFIX);
    return inOrder ? LEAST_GAP_IN_ORDER : LEAST_GAP;
  }

  private static long block(Entry entry) {
    Increment increment = entry.increment;
    return increment == null ? 0 : increment.amount();
  }

  private static long reachMillis(Entry entry) {
    Increment increment = entry.increment;
    MarkRecord record = entry.record;
    if (increment != null) {
      return increment.reachMillis();
    }
    return record == null ? FailoverStore.USUAL_REACH_MILLIS : record.reachMillis();
  }

  private Reading load(MarkServer server, View view, List<Entry> wanted) throws Exception {
    Reading reading = eras.readWithin(view, server, keys(wanted));
    wanted.forEach(entry -> entry.record = recordIn(reading, entry));
    return reading;
  }

  private static @Nullable MarkRecord recordIn(Reading reading, Entry entry) {
    String text = reading.texts().get(entry.key);
    return text == null ? null : MarkRecord.parse(text);
  }

  private static Rewrite rewrite(Reading reading, Entry entry, MarkRecord record) {
    return new Rewrite(entry.key, reading.texts().get(entry.key), record.text());
  }

  static List<EntryKey> keys(List<Entry> entries) {
    return entries.stream().map(entry -> entry.key).toList();
  }

  /** Stops one short of the largest long, which Leaf's table cannot hold as a mark. */
  private static long sum(long first, long second) {
    return Math.max(first, Math.min(first, Long.MAX_VALUE - 1 - second) + second);
  }
}
