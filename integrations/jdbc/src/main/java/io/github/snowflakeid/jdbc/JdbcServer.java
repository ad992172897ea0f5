package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.store.Store.SEGMENTS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.github.snowflakeid.internal.remote.MarkServer;
import io.github.snowflakeid.internal.remote.Warnings;
import io.github.snowflakeid.internal.stores.BatchStore;
import io.github.snowflakeid.internal.stores.BatchStore.Added;
import io.github.snowflakeid.internal.stores.BatchStore.Increment;
import io.github.snowflakeid.internal.stores.BatchStore.Swap;
import io.github.snowflakeid.jdbc.MarkWriter.Change;
import io.github.snowflakeid.jdbc.MarksTable.Row;
import io.github.snowflakeid.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Splits each call into statements on the tables that hold its marks. */
record JdbcServer(Session session, Primary primary, MarksTable marks, @Nullable LeafTable leaf)
    implements MarkServer {
  /** A statement's cost grows with the square of its names, which a CASE lists. */
  private static final int NAMES_PER_STATEMENT = 1000;

  /** A write may first find its row missing, and then its server restarted. */
  private static final int ROUNDS = 4;

  private static final String DEFINITIONS = "definition";
  private static final String RECORDS = "failover ";

  /** What can share a statement. */
  private record Part<T>(Table table, String space, List<T> items) {}

  /** The marks that changed, and the names that Leaf's table lacks. */
  private record Outcome(Map<EntryKey, Long> marks, Set<EntryKey> unknown) {}

  @Override
  public Records readRecords(Collection<EntryKey> keys) throws SQLException {
    Primary.State state = primary.look(session);
    Map<EntryKey, String> texts = new HashMap<>();
    if (state.lineage().equals(UNKNOWN)) {
      Warnings.once(
          "The store cannot tell when its database fails over, so a replica that lacks writes can"
              + " repeat IDs. It needs "
              + (session.dialect == Dialect.MYSQL
                  ? "a binlog_format other than STATEMENT."
                  : "the right to call pg_control_system and pg_walfile_name."));
    } else {
      Map<EntryKey, EntryKey> byRow =
          keys.stream().collect(toMap(JdbcServer::recordRow, key -> key));
      for (List<EntryKey> some : chunks(List.copyOf(byRow.keySet()))) {
        marks.find(session, some).forEach(row -> texts.put(byRow.get(row.key()), row.text()));
      }
    }
    return new Records(state.lineage(), state.serverMillis(), texts);
  }

  @Override
  public void rewriteRecords(String lineage, List<Rewrite> rewrites)
      throws SQLException, LineageChanged {
    for (Part<Rewrite> part : parts(rewrites, rewrite -> recordRow(rewrite.key()))) {
      Map<String, String> absent = new HashMap<>();
      List<Rewrite> present = new ArrayList<>();
      for (Rewrite rewrite : part.items()) {
        if (rewrite.expected() == null) {
          absent.put(rewrite.key().name(), rewrite.text());
        } else {
          present.add(rewrite);
        }
      }
      // An INSERT has no guard. A stray record of an earlier era only makes a skip larger.
      marks.insert(session, part.space(), absent);
      if (!present.isEmpty()) {
        marks.rewrite(session, part.space(), present, primary.guard(session, lineage));
      }
    }
  }

  @Override
  public Map<EntryKey, Long> read(Collection<EntryKey> keys) throws SQLException {
    Map<EntryKey, Long> found = new HashMap<>();
    for (Part<EntryKey> part : parts(keys, key -> key)) {
      part.table()
          .read(session, part.space(), part.items().stream().map(EntryKey::name).toList())
          .forEach((name, mark) -> found.put(new EntryKey(part.space(), name), mark));
    }
    return found;
  }

  @Override
  public Map<String, Long> readAll(String space) throws SQLException {
    Map<String, Long> all = new HashMap<>(marks.readAll(session, space));
    if (leaf != null && space.equals(SEGMENTS)) {
      all.keySet().removeIf(name -> !name.startsWith(BatchStore.SERIAL_PREFIX));
      all.putAll(leaf.readAll(session, space));
    }
    return all;
  }

  @Override
  public List<Added> addAll(String lineage, List<Increment> increments)
      throws SQLException, LineageChanged {
    Map<EntryKey, Change> changes = new HashMap<>();
    for (Increment increment : increments) {
      EntryKey key = new EntryKey(SEGMENTS, increment.name());
      long highest = highestMark(key) - increment.amount();
      changes.put(key, new Change(key.name(), 0, highest, increment.amount()));
    }
    Outcome outcome = change(lineage, changes);
    List<Added> results = new ArrayList<>();
    for (Increment increment : increments) {
      EntryKey key = new EntryKey(SEGMENTS, increment.name());
      Long mark = outcome.marks().get(key);
      if (mark != null) {
        results.add(new Added(mark, null));
      } else if (leaf != null && outcome.unknown().contains(key)) {
        results.add(new Added(0, leaf.noRow(key.name())));
      } else {
        results.add(new Added(0, StoreException.exhausted(key.name())));
      }
    }
    return results;
  }

  @Override
  public List<Boolean> compareAndSetAll(String lineage, List<Swap> swaps)
      throws SQLException, LineageChanged {
    Map<EntryKey, Change> changes = new HashMap<>();
    for (Swap swap : swaps) {
      EntryKey key = new EntryKey(swap.space(), swap.name());
      if (swap.mark() > highestMark(key)) {
        throw StoreException.exhausted(key.name());
      }
      long expected = swap.expected();
      changes.put(key, new Change(key.name(), expected, expected, swap.mark() - expected));
    }
    Outcome outcome = change(lineage, changes);
    if (leaf != null && swaps.size() == 1 && !outcome.unknown().isEmpty()) {
      throw leaf.noRow(swaps.get(0).name());
    }
    return swaps.stream()
        .map(s -> outcome.marks().containsKey(new EntryKey(s.space(), s.name())))
        .toList();
  }

  @Override
  public Map<String, String> defineAll(Map<String, String> definitions) throws SQLException {
    Map<String, String> stored = new HashMap<>();
    for (List<String> names : chunks(List.copyOf(definitions.keySet()))) {
      List<EntryKey> keys = names.stream().map(name -> new EntryKey(DEFINITIONS, name)).toList();
      stored.putAll(texts(marks.find(session, keys)));
      Map<String, String> missing = new HashMap<>(definitions);
      missing.keySet().retainAll(new HashSet<>(names));
      missing.keySet().removeAll(stored.keySet());
      if (leaf != null) {
        // Among others, a mistyped name is only left undefined: its own increment is refused.
        for (String mistyped : leaf.toStored(session, missing)) {
          if (definitions.size() == 1) {
            throw leaf.noRow(mistyped);
          }
          stored.put(mistyped, definitions.get(mistyped));
        }
      }
      if (!missing.isEmpty()) {
        primary.look(session);
        marks.insert(session, DEFINITIONS, missing);
        stored.putAll(texts(marks.find(session, keys)));
      }
    }
    if (stored.size() < definitions.size()) {
      throw Failures.unchangeable(marks.name);
    }
    return stored;
  }

  @Override
  public Map<String, String> definitions() throws SQLException {
    return texts(marks.all(session, DEFINITIONS));
  }

  private Map<String, String> texts(List<Row> definitions) {
    return definitions.stream()
        .collect(
            toMap(
                row -> row.key().name(),
                row -> leaf == null ? row.text() : LeafTable.fromStored(row.text())));
  }

  private Outcome change(String lineage, Map<EntryKey, Change> changes)
      throws SQLException, LineageChanged {
    Outcome outcome = new Outcome(new HashMap<>(), new HashSet<>());
    for (Part<Map.Entry<EntryKey, Change>> part : parts(changes.entrySet(), Map.Entry::getKey)) {
      List<Change> pending = part.items().stream().map(Map.Entry::getValue).toList();
      for (int round = 0; !pending.isEmpty(); round++) {
        if (round == ROUNDS) {
          throw Failures.unchangeable(part.table().name);
        }
        // Only a statement of its own finds a row of Leaf's that is spelt otherwise.
        boolean singly = round > 0 && part.table() instanceof LeafTable;
        for (List<Change> some : chunks(pending, singly ? 1 : pending.size())) {
          write(part.table(), part.space(), primary.guard(session, lineage), some)
              .forEach((name, mark) -> outcome.marks().put(new EntryKey(part.space(), name), mark));
        }
        pending = stillDue(lineage, part.table(), part.space(), pending, outcome);
      }
    }
    return outcome;
  }

  private Map<String, Long> write(Table table, String space, String guard, List<Change> changes)
      throws SQLException {
    try {
      return MarkWriter.write(session, table, space, guard, changes);
    } catch (SQLException e) {
      if (table instanceof MarksTable && Failures.isMissingTable(e)) {
        return Map.of();
      }
      throw e;
    }
  }

  /** Finds out why changes did not take place, and returns those that now can. */
  private List<Change> stillDue(
      String lineage, Table table, String space, List<Change> tried, Outcome outcome)
      throws SQLException, LineageChanged {
    List<Change> missed =
        tried.stream()
            .filter(c -> !outcome.marks().containsKey(new EntryKey(space, c.name())))
            .toList();
    if (missed.isEmpty()) {
      return missed;
    }
    // Reading also refuses a newer format, which an UPDATE takes for a lost race.
    Map<String, Long> found = table.read(session, space, MarkWriter.names(missed));
    List<Change> due = new ArrayList<>();
    Map<String, String> absent = new HashMap<>();
    for (Change change : missed) {
      boolean exists = found.containsKey(change.name());
      if (!exists && table instanceof LeafTable) {
        outcome.unknown().add(new EntryKey(space, change.name()));
      } else if (change.accepts(found.getOrDefault(change.name(), 0L))) {
        due.add(change);
        if (!exists) {
          absent.put(change.name(), "");
        }
      }
    }
    if (!due.isEmpty()) {
      primary.require(session, lineage);
      marks.insert(session, space, absent);
    }
    return due;
  }

  private Table table(EntryKey key) {
    boolean inLeaf =
        key.space().equals(SEGMENTS) && !key.name().startsWith(BatchStore.SERIAL_PREFIX);
    return leaf != null && inLeaf ? leaf : marks;
  }

  private long highestMark(EntryKey key) {
    return table(key) instanceof LeafTable ? Long.MAX_VALUE - 1 : Long.MAX_VALUE;
  }

  private <T> List<Part<T>> parts(Collection<T> items, Function<T, EntryKey> key) {
    List<Part<T>> parts = new ArrayList<>();
    items.stream()
        .collect(groupingBy(key.andThen(k -> Map.entry(table(k), k.space()))))
        .forEach(
            (place, all) ->
                chunks(all)
                    .forEach(
                        some -> parts.add(new Part<>(place.getKey(), place.getValue(), some))));
    return parts;
  }

  private static EntryKey recordRow(EntryKey key) {
    return new EntryKey((RECORDS + key.space()).strip(), key.name());
  }

  private static <T> List<List<T>> chunks(List<T> items) {
    return chunks(items, NAMES_PER_STATEMENT);
  }

  private static <T> List<List<T>> chunks(List<T> items, int size) {
    List<List<T>> chunks = new ArrayList<>();
    for (int from = 0; from < items.size(); from += size) {
      chunks.add(items.subList(from, Math.min(from + size, items.size())));
    }
    return chunks;
  }
}
