package io.github.snowflakeid.internal.remote;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.remote.EraTracker.View;
import io.github.snowflakeid.internal.remote.MarkLedger.Entry;
import io.github.snowflakeid.internal.remote.MarkServer.EntryKey;
import io.github.snowflakeid.internal.remote.MarkServer.LineageChanged;
import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A store on a server whose replica may be promoted without the last writes. It grants nothing
 * twice all the same, by three rules:
 *
 * <ol>
 *   <li>Every write belongs to an {@link Era}, and the server takes it only while it has that era's
 *       lineage. A process that meets another lineage, or finds a mark below what it was granted,
 *       begins the next era with one compare-and-set. So the whole fleet shares it.
 *   <li>Before its first write to a mark in an era, a process sees to it that the mark has skipped
 *       all that the earlier eras can have granted. So a failover costs the same however many marks
 *       there are, and leaves alone those that nobody uses.
 *   <li>A counter's rate and the reach of spans are put on record as they change. So the replica
 *       knows how far to skip, even when no process is left to tell it.
 * </ol>
 */
public final class FailoverStore implements BatchStore {
  /** How often a step is tried while rivals or further failovers get in its way. */
  static final int ROUNDS = 6;

  /** The default horizon, for the callers of the plain methods, which do not tell theirs. */
  static final long USUAL_REACH_MILLIS = 30_000;

  private static final String GAP_KEY = "store-failover-gap";
  private static final Pattern NODE_BITS = Pattern.compile("\\bnode:(\\d{1,2})\\b");
  private static final int MOST_NODE_BITS_LISTED = 16;
  private static final View UNPROTECTED = new View(Era.first(MarkServer.UNKNOWN), 0, 0);

  private interface Write<T> {
    /** Returns null to be run again, in a new era. */
    @Nullable T apply(MarkServer server, View view) throws Exception;
  }

  private final Caller<? extends MarkServer> caller;
  private final boolean off;
  private final EraTracker eras;
  private final MarkLedger ledger;

  public FailoverStore(Caller<? extends MarkServer> caller, StoreSettings settings) {
    this(caller, settings, Platform.SYSTEM, Warnings::once);
  }

  /** For a simulation, with its own clocks and log. */
  @SuppressWarnings("exports")
  public FailoverStore(
      Caller<? extends MarkServer> caller,
      StoreSettings settings,
      Platform platform,
      Consumer<String> log) {
    this.caller = caller;
    String gap = settings.option(GAP_KEY).orElse("").strip();
    off = gap.equalsIgnoreCase("off");
    long leastGap = Text.number(gap);
    if (leastGap < 0 && !off && !gap.isEmpty()) {
      throw StoreException.refused(
          "snowflakeid.%s is %s, but it must be a decimal number, such as 100000, or off."
              .formatted(GAP_KEY, Text.show(gap)));
    }
    eras = new EraTracker(platform, log);
    ledger = new MarkLedger(eras, leastGap);
  }

  @Override
  public long read(String space, String name) {
    EntryKey key = new EntryKey(space, name);
    return caller.call(server -> server.read(List.of(key))).getOrDefault(key, 0L);
  }

  /** While a floor is in force, every node shows it, or a search for a free one would try each. */
  @Override
  public Map<String, Long> readAll(String space) {
    Map<String, Long> marks = new HashMap<>(caller.call(server -> server.readAll(space)));
    long floor = eras.floorInForce();
    Matcher bits = NODE_BITS.matcher(space);
    if (floor > 0 && bits.find()) {
      int nodes = 1 << Math.min(Integer.parseInt(bits.group(1)), MOST_NODE_BITS_LISTED);
      for (int node = 0; node < nodes; node++) {
        marks.merge(Integer.toString(node), floor, Math::max);
      }
    }
    return marks;
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    long reachMillis = space.equals(SEGMENTS) ? 0 : USUAL_REACH_MILLIS;
    return compareAndSetAll(List.of(new Swap(space, name, expected, mark, reachMillis))).get(0);
  }

  @Override
  public long add(String name, long amount) {
    long reachMillis = amount == 1 ? 0 : USUAL_REACH_MILLIS;
    Added added = addAll(List.of(new Increment(name, amount, 0, reachMillis))).get(0);
    if (added.refusal() != null) {
      throw added.refusal();
    }
    return added.mark();
  }

  @Override
  public List<Added> addAll(List<Increment> increments) {
    return increments.isEmpty()
        ? List.of()
        : write(0, (server, view) -> addInEra(server, view, increments));
  }

  @Override
  public List<Boolean> compareAndSetAll(List<Swap> swaps) {
    long reachMillis = swaps.stream().mapToLong(Swap::reachMillis).max().orElse(0);
    return swaps.isEmpty()
        ? List.of()
        : write(reachMillis, (server, view) -> swapInEra(server, view, swaps));
  }

  @Override
  public boolean lower(String space, String node, long expected, long mark) {
    List<Swap> swap = List.of(new Swap(space, node, expected, mark, 0));
    return write(
        0,
        (server, view) -> {
          boolean lowered = server.compareAndSetAll(view.era().lineage(), swap).get(0);
          if (lowered && isProtected(view)) {
            ledger.lower(server, view, ledger.entry(space, node), mark);
          }
          return lowered;
        });
  }

  @Override
  public String define(String generator, String definition) {
    return defineAll(Map.of(generator, definition)).getOrDefault(generator, "");
  }

  @Override
  public Map<String, String> defineAll(Map<String, String> definitions) {
    return definitions.isEmpty() ? Map.of() : caller.call(server -> server.defineAll(definitions));
  }

  @Override
  public Map<String, String> definitions() {
    return caller.call(MarkServer::definitions);
  }

  @Override
  public boolean boundsItsCalls() {
    return true;
  }

  @Override
  public long timeFloorMillis() {
    return eras.floorMillis();
  }

  @Override
  public void close() {
    caller.close();
  }

  static StoreException unsettled() {
    return StoreException.unavailable(
        "The store's server or its failover records kept changing during the call. Check that"
            + " snowflakeid.store leads to one primary.");
  }

  /** What an attempt in an ended era was granted is never used, so trying again is safe. */
  private <T> T write(long reachMillis, Write<T> write) {
    return caller.call(
        server -> {
          for (int round = 0; round < ROUNDS; round++) {
            try {
              T result = write.apply(server, off ? UNPROTECTED : eras.current(server, reachMillis));
              if (result != null) {
                return result;
              }
            } catch (LineageChanged e) {
              eras.doubt();
            }
          }
          throw unsettled();
        });
  }

  private @Nullable List<Added> addInEra(MarkServer server, View view, List<Increment> increments)
      throws Exception {
    if (!isProtected(view)) {
      return server.addAll(MarkServer.UNKNOWN, increments);
    }
    List<Entry> entries = new ArrayList<>();
    for (Increment increment : increments) {
      Entry entry = ledger.entry(SEGMENTS, increment.name());
      entry.increment = increment;
      entry.granted = Math.max(entry.granted, increment.seen());
      entries.add(entry);
    }
    ledger.skip(server, view, entries);
    long[] granted = granted(entries);
    List<Added> results = server.addAll(view.era().lineage(), increments);
    List<Entry> raised = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      Added added = results.get(i);
      long amount = increments.get(i).amount();
      if (added.refusal() == null) {
        if (added.mark() - amount < granted[i]) {
          eras.end(view.era());
          return null;
        }
        entries.get(i).grant(added.mark(), amount);
        raised.add(entries.get(i));
      }
    }
    ledger.recordRates(server, view, raised, false);
    return results;
  }

  private @Nullable List<Boolean> swapInEra(MarkServer server, View view, List<Swap> swaps)
      throws Exception {
    if (!isProtected(view)) {
      return server.compareAndSetAll(MarkServer.UNKNOWN, swaps);
    }
    List<Entry> entries = swaps.stream().map(s -> ledger.entry(s.space(), s.name())).toList();
    ledger.skip(server, view, entries);
    long[] granted = granted(entries);
    List<Boolean> results = server.compareAndSetAll(view.era().lineage(), swaps);
    List<Entry> lost = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      if (!results.get(i) && granted[i] > 0) {
        lost.add(entries.get(i));
      }
    }
    Map<EntryKey, Long> found = lost.isEmpty() ? Map.of() : server.read(MarkLedger.keys(lost));
    List<Entry> counters = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      Entry entry = entries.get(i);
      long before = results.get(i) ? swaps.get(i).expected() : found.getOrDefault(entry.key, 0L);
      if (before < granted[i]) {
        eras.end(view.era());
        return null;
      }
      if (results.get(i)) {
        entry.grant(swaps.get(i).mark(), 0);
        if (entry.isCounter()) {
          counters.add(entry);
        }
      }
    }
    // A raise is no demand, so the rate is measured from above it.
    ledger.recordRates(server, view, counters, true);
    return results;
  }

  private static long[] granted(List<Entry> entries) {
    return entries.stream().mapToLong(entry -> entry.granted).toArray();
  }

  private static boolean isProtected(View view) {
    return !view.era().lineage().equals(MarkServer.UNKNOWN);
  }
}
