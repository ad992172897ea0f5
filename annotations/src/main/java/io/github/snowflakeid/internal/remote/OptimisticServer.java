package io.github.snowflakeid.internal.remote;

import static io.github.snowflakeid.store.Store.SEGMENTS;

import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A server that reads many entries at once, and writes each only if it is still as it was read. A
 * call reads, decides and writes, and does so again for the entries that a rival changed meanwhile.
 * Those writes are known not to have happened, so none is applied twice.
 *
 * <p>A majority holds each write, so a failover loses none and there is one lineage for good. An
 * era ends only when a process finds its mark lowered, as after a restore.
 *
 * @param <C> the client's connection
 * @param <V> what the server needs in order to tell that an entry is unchanged
 */
@SuppressWarnings("exports") // Nullable need not be readable at run time.
public final class OptimisticServer<C, V> implements MarkServer {
  private static final String LINEAGE = "majority";
  private static final String DEFINITIONS = "definition";

  /** The records about a space's marks are in the space of that name with this prefix. */
  private static final String RECORDS = "failover-";

  /** An entry as it was read. */
  public record Stored<V>(String value, V version) {}

  /** A write in place of an entry, or of its absence. */
  public record Change<V>(EntryKey key, @Nullable Stored<V> old, String value) {}

  /** One namespace on one kind of server. Reads see every write that has been acknowledged. */
  public interface Entries<C, V> {
    /** Returns those that exist. */
    Map<EntryKey, Stored<V>> get(C connection, List<EntryKey> keys) throws Exception;

    /** Returns the values of a space by name. */
    Map<String, String> getAll(C connection, String space) throws Exception;

    /** Returns the keys that it has durably written. It has certainly not written the others. */
    Set<EntryKey> replace(C connection, List<Change<V>> changes) throws Exception;
  }

  /** A result, which stands once the value, if there is one, has been written. */
  private record Decision<R>(R result, @Nullable String write) {}

  private final C connection;
  private final Entries<C, V> entries;
  private final long deadlineNanos;

  private OptimisticServer(C connection, Entries<C, V> entries, StoreSettings settings) {
    this.connection = connection;
    this.entries = entries;
    deadlineNanos = System.nanoTime() + settings.timeout().toNanos();
  }

  public static <C, V> BatchStore store(
      Caller<C> caller, Entries<C, V> entries, StoreSettings settings) {
    return new FailoverStore(
        new Caller<MarkServer>() {
          @Override
          public <T> T call(Work<MarkServer, T> work) {
            return caller.call(open -> work.apply(new OptimisticServer<>(open, entries, settings)));
          }

          @Override
          public void close() {
            caller.close();
          }
        },
        settings);
  }

  /** Whether a space's values are marks in decimal. Those of any other are text. */
  public static boolean holdsMarks(String space) {
    return !space.equals(DEFINITIONS) && !space.startsWith(RECORDS);
  }

  /** A read does not tell the server's time, so this process's clock stands in. */
  @Override
  public Records readRecords(Collection<EntryKey> keys) throws Exception {
    Map<EntryKey, String> texts = new HashMap<>();
    entries
        .get(connection, keys.stream().map(OptimisticServer::recordKey).toList())
        .forEach(
            (key, entry) ->
                texts.put(
                    new EntryKey(key.space().substring(RECORDS.length()), key.name()),
                    entry.value()));
    return new Records(LINEAGE, System.currentTimeMillis(), texts);
  }

  @Override
  public void rewriteRecords(String lineage, List<Rewrite> rewrites) throws Exception {
    update(
        rewrites,
        rewrite -> recordKey(rewrite.key()),
        (rewrite, stored) -> writeIf(Objects.equals(stored, rewrite.expected()), rewrite.text()));
  }

  @Override
  public Map<EntryKey, Long> read(Collection<EntryKey> keys) throws Exception {
    Map<EntryKey, Long> marks = new HashMap<>();
    entries
        .get(connection, List.copyOf(keys))
        .forEach((key, entry) -> marks.put(key, mark(key.name(), entry.value())));
    return marks;
  }

  @Override
  public Map<String, Long> readAll(String space) throws Exception {
    Map<String, Long> marks = new HashMap<>();
    entries.getAll(connection, space).forEach((name, value) -> marks.put(name, mark(name, value)));
    return marks;
  }

  @Override
  public List<Added> addAll(String lineage, List<Increment> increments) throws Exception {
    return update(
        increments,
        increment -> new EntryKey(SEGMENTS, increment.name()),
        (increment, stored) -> {
          try {
            long mark = mark(increment.name(), stored) + increment.amount();
            return mark < 0
                ? new Decision<>(new Added(0, StoreException.exhausted(increment.name())), null)
                : new Decision<>(new Added(mark, null), "" + mark);
          } catch (StoreException notANumber) {
            return new Decision<>(new Added(0, notANumber), null);
          }
        });
  }

  @Override
  public List<Boolean> compareAndSetAll(String lineage, List<Swap> swaps) throws Exception {
    return update(
        swaps,
        swap -> new EntryKey(swap.space(), swap.name()),
        (swap, stored) -> writeIf(mark(swap.name(), stored) == swap.expected(), "" + swap.mark()));
  }

  @Override
  public Map<String, String> defineAll(Map<String, String> definitions) throws Exception {
    Map<String, String> standing = new HashMap<>();
    update(
            List.copyOf(definitions.entrySet()),
            own -> new EntryKey(DEFINITIONS, own.getKey()),
            (own, stored) ->
                stored == null
                    ? new Decision<>(own, own.getValue())
                    : new Decision<>(Map.entry(own.getKey(), stored), null))
        .forEach(each -> standing.put(each.getKey(), each.getValue()));
    return standing;
  }

  @Override
  public Map<String, String> definitions() throws Exception {
    return entries.getAll(connection, DEFINITIONS);
  }

  /** The rule takes a request and its stored value. Results are in the order of the requests. */
  private <Q, R> List<R> update(
      List<Q> requests,
      Function<Q, EntryKey> keyOf,
      BiFunction<Q, @Nullable String, Decision<R>> rule)
      throws Exception {
    Map<EntryKey, Q> pending = new LinkedHashMap<>();
    requests.forEach(request -> pending.put(keyOf.apply(request), request));
    Map<EntryKey, R> results = new LinkedHashMap<>();
    while (!pending.isEmpty()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw StoreException.unavailable("Other processes kept raising the mark first.");
      }
      Map<EntryKey, Stored<V>> stored = entries.get(connection, List.copyOf(pending.keySet()));
      Map<EntryKey, Change<V>> changes = new LinkedHashMap<>();
      pending.forEach(
          (key, request) -> {
            Stored<V> old = stored.get(key);
            Decision<R> decision = rule.apply(request, old == null ? null : old.value());
            results.put(key, decision.result());
            if (decision.write() != null) {
              changes.put(key, new Change<>(key, old, decision.write()));
            }
          });
      pending.keySet().retainAll(changes.keySet());
      entries.replace(connection, List.copyOf(changes.values())).forEach(pending::remove);
    }
    return List.copyOf(results.values());
  }

  private static Decision<Boolean> writeIf(boolean condition, String value) {
    return new Decision<>(condition, condition ? value : null);
  }

  private static EntryKey recordKey(EntryKey key) {
    return new EntryKey(RECORDS + key.space(), key.name());
  }

  private static long mark(String name, @Nullable String value) {
    try {
      return value == null ? 0 : Long.parseLong(value);
    } catch (NumberFormatException e) {
      throw StoreException.refused(
          "The store holds a mark for \"" + name + "\" that is not a number. Restore it.");
    }
  }
}
