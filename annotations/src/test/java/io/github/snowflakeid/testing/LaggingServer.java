package io.github.snowflakeid.testing;

import static io.github.snowflakeid.store.Store.SEGMENTS;

import io.github.snowflakeid.internal.remote.Caller;
import io.github.snowflakeid.internal.remote.MarkServer;
import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A simulated server that remembers its past states, and can fail over to one. For one thread. */
public final class LaggingServer implements MarkServer, Caller<MarkServer> {
  private record State(
      Map<EntryKey, Long> marks, Map<EntryKey, String> records, Map<String, String> names) {
    State copy() {
      return new State(new HashMap<>(marks), new HashMap<>(records), new HashMap<>(names));
    }
  }

  public long millis;
  public String lineage = "first";

  /** Runs before each request, and may throw or let other clients go first. */
  public Runnable beforeRequest = () -> {};

  private final NavigableMap<Long, State> past = new TreeMap<>();
  private State state = new State(new HashMap<>(), new HashMap<>(), new HashMap<>());

  public LaggingServer(long millis) {
    this.millis = millis;
    past.put(Long.MIN_VALUE, state.copy());
  }

  public void pass(long more) {
    past.put(millis, state.copy());
    millis += more;
  }

  /** Forgets the writes of the last {@code lagMillis}, and takes a lineage. */
  public void failOver(long lagMillis, String newLineage) {
    past.tailMap(millis - lagMillis, false).clear();
    state = past.lastEntry().getValue().copy();
    lineage = newLineage;
  }

  @Override
  public <T> T call(Work<MarkServer, T> work) {
    try {
      return work.apply(this);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {}

  @Override
  public Records readRecords(Collection<EntryKey> keys) {
    beforeRequest.run();
    return new Records(lineage, millis, only(keys, state.records()));
  }

  @Override
  public void rewriteRecords(String meant, List<Rewrite> rewrites) throws LineageChanged {
    beforeWrite(meant);
    for (Rewrite rewrite : rewrites) {
      if (Objects.equals(state.records().get(rewrite.key()), rewrite.expected())) {
        state.records().put(rewrite.key(), rewrite.text());
      }
    }
  }

  @Override
  public Map<EntryKey, Long> read(Collection<EntryKey> keys) {
    beforeRequest.run();
    return only(keys, state.marks());
  }

  @Override
  public Map<String, Long> readAll(String space) {
    beforeRequest.run();
    Map<String, Long> all = new HashMap<>();
    for (Map.Entry<EntryKey, Long> mark : state.marks().entrySet()) {
      if (mark.getKey().space().equals(space)) {
        all.put(mark.getKey().name(), mark.getValue());
      }
    }
    return all;
  }

  @Override
  public List<Added> addAll(String meant, List<Increment> increments) throws LineageChanged {
    beforeWrite(meant);
    return increments.stream()
        .map(i -> state.marks().merge(new EntryKey(SEGMENTS, i.name()), i.amount(), Math::addExact))
        .map(mark -> new Added(mark, null))
        .toList();
  }

  @Override
  public List<Boolean> compareAndSetAll(String meant, List<Swap> swaps) throws LineageChanged {
    beforeWrite(meant);
    List<Boolean> results = new ArrayList<>();
    for (Swap swap : swaps) {
      EntryKey key = new EntryKey(swap.space(), swap.name());
      boolean expected = state.marks().getOrDefault(key, 0L) == swap.expected();
      if (expected) {
        state.marks().put(key, swap.mark());
      }
      results.add(expected);
    }
    return results;
  }

  @Override
  public Map<String, String> defineAll(Map<String, String> definitions) {
    beforeRequest.run();
    definitions.forEach(state.names()::putIfAbsent);
    return only(definitions.keySet(), state.names());
  }

  @Override
  public Map<String, String> definitions() {
    return Map.copyOf(state.names());
  }

  private void beforeWrite(String meant) throws LineageChanged {
    beforeRequest.run();
    if (!meant.equals(UNKNOWN) && !meant.equals(lineage)) {
      throw new LineageChanged();
    }
  }

  private static <K, V> Map<K, V> only(Collection<K> keys, Map<K, V> all) {
    Map<K, V> some = new HashMap<>(all);
    some.keySet().retainAll(keys);
    return some;
  }
}
