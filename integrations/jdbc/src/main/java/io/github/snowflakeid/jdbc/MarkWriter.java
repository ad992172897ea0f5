package io.github.snowflakeid.jdbc;

import static java.util.stream.Collectors.joining;

import io.github.snowflakeid.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Moves marks of one space, many in one statement, and reports only what it has proof of. */
final class MarkWriter {
  /** Adds to a mark if it lies within bounds, which makes both an increment and a swap. */
  record Change(String name, long lowest, long highest, long amount) {
    boolean accepts(long mark) {
      return mark >= lowest && mark <= highest;
    }
  }

  /** Contended marks go one by one when they are this few, or have lost this often together. */
  private static final int FEW = 8;

  private static final int MOST_CONFLICTS = 32;

  private final Session session;
  private final Table table;
  private final String space;
  private final MarkRows rows;
  private final String guard;
  private final Map<String, Long> moved = new HashMap<>();

  private MarkWriter(Session session, Table table, String space, String guard) throws SQLException {
    this.session = session;
    this.table = table;
    this.space = space;
    this.guard = guard;
    rows = table.rows(session, space);
  }

  /** Returns the new marks of the changes that took place. */
  static Map<String, Long> write(
      Session session, Table table, String space, String guard, List<Change> changes)
      throws SQLException {
    MarkWriter writer = new MarkWriter(session, table, space, guard);
    // An UPDATE does not tell the old mark, so a table's first write is checked against a read.
    Map<String, Long> before = table.proven ? Map.of() : writer.read(changes);
    if (session.dialect == Dialect.MYSQL) {
      writer.writeOnMySql(changes);
    } else if (changes.size() == 1) {
      writer.writeOneReturning(changes.get(0));
    } else {
      writer.writeReturning(changes);
    }
    for (Change change : changes) {
      Long mark = writer.moved.get(change.name());
      if (mark != null) {
        long old = mark - change.amount();
        if (!change.accepts(old) || old < before.getOrDefault(change.name(), 0L)) {
          throw Failures.unchangeable(table.name);
        }
        table.proven = true;
      }
    }
    return writer.moved;
  }

  private void writeReturning(List<Change> changes) throws SQLException {
    String sum = rows.mark() + " + " + rows.each(changes, Change::name, Change::amount);
    session
        .returning(
            row -> Map.entry(rows.nameReader().read(row), row.getLong(2)),
            withinBounds(sum, changes),
            rows.nameColumn() + ", " + rows.mark())
        .forEach(row -> moved.put(row.getKey(), row.getValue()));
  }

  /** Each ID of {@code block=1} costs this statement. Its row may spell the name otherwise. */
  private void writeOneReturning(Change change) throws SQLException {
    session
        .returning(
            row -> row.getLong(1),
            values ->
                rows.updateOne(
                    rows.assignMark(rows.mark() + " + " + bigint(values.get(1))),
                    values.get(0),
                    between(bigint(values.get(2)), bigint(values.get(3)))),
            List.of(
                rows.literal().apply(change.name()),
                Long.toString(change.amount()),
                Long.toString(change.lowest()),
                Long.toString(change.highest())),
            rows.mark())
        .forEach(mark -> moved.put(change.name(), mark));
  }

  /**
   * MySQL's UPDATE returns one number at most. So a batch reads its marks, and swaps all of them or
   * none. Those that a rival moves meanwhile are set apart, so that they hold up no others.
   */
  private void writeOnMySql(List<Change> changes) throws SQLException {
    long deadline = session.deadlineNanos();
    Deque<List<Change>> batches = new ArrayDeque<>(List.of(changes));
    for (int conflicts = 0; !batches.isEmpty(); ) {
      List<Change> batch = batches.remove();
      // The first write is a swap, which shows at no cost whether the replies have their number.
      boolean direct = Objects.requireNonNullElse(table.showsInsertIds, conflicts > 0);
      if (batch.isEmpty() || (batch.size() == 1 && direct && writeOne(batch.get(0)))) {
        continue;
      }
      Map<String, Long> before = batch.size() == 1 ? read(batch) : readExact(batch);
      List<Change> due =
          batch.stream()
              .filter(c -> before.containsKey(c.name()) && c.accepts(before.get(c.name())))
              .toList();
      if (due.isEmpty() || swapAll(due, before)) {
        continue;
      }
      if (System.nanoTime() - deadline > 0) {
        throw StoreException.unavailable("Other writers kept changing the marks first.");
      }
      Map<String, Long> after = read(due);
      List<Change> calm = new ArrayList<>();
      List<Change> contended = new ArrayList<>();
      for (Change change : due) {
        boolean same = before.getOrDefault(change.name(), 0L).equals(after.get(change.name()));
        (same ? calm : contended).add(change);
      }
      batches.add(calm);
      if (++conflicts <= MOST_CONFLICTS && contended.size() > FEW) {
        batches.add(contended);
      } else {
        contended.forEach(change -> batches.add(List.of(change)));
      }
    }
  }

  /** Returns whether the change is dealt with. */
  private boolean writeOne(Change change) throws SQLException {
    String sum = "LAST_INSERT_ID(" + rows.mark() + " + " + change.amount() + ")";
    Session.Updated reply = session.update(withinBounds(sum, List.of(change)));
    if (reply.rows() == 0) {
      return true;
    }
    if (reply.lastInsertId() != 0) {
      moved.put(change.name(), reply.lastInsertId());
      return true;
    }
    table.showsInsertIds = false;
    // What an increment got is unknown, so that block is given up.
    boolean isSwap = change.lowest() == change.highest();
    if (isSwap) {
      confirm(List.of(change), Map.of(change.name(), change.lowest()));
    }
    return isSwap;
  }

  /** Returns false if a mark has moved: its row overflows, which rolls the statement back. */
  private boolean swapAll(List<Change> changes, Map<String, Long> before) throws SQLException {
    String cases =
        changes.stream()
            .map(
                change -> {
                  long old = before.getOrDefault(change.name(), 0L);
                  return " WHEN %s AND %s = %s THEN %s"
                      .formatted(
                          rows.named(List.of(change.name())),
                          rows.mark(),
                          old,
                          old + change.amount());
                })
            .collect(joining("", "CASE", " ELSE ~0 + (" + rows.mark() + " + 1) END"));
    try {
      String assignment = rows.assignMark("LAST_INSERT_ID(" + cases + ")");
      Session.Updated reply = session.update(rows.update(assignment, names(changes), guard));
      if (reply.rows() == changes.size()) {
        table.showsInsertIds = reply.lastInsertId() != 0;
        confirm(changes, before);
      }
      return true;
    } catch (SQLException e) {
      if (Failures.isOverflow(e)) {
        return false;
      }
      throw e;
    }
  }

  private void confirm(List<Change> changes, Map<String, Long> before) throws SQLException {
    Map<String, Long> after = read(changes);
    for (Change change : changes) {
      long mark = before.getOrDefault(change.name(), 0L) + change.amount();
      if (after.getOrDefault(change.name(), 0L) < mark) {
        throw Failures.unchangeable(table.name);
      }
      moved.put(change.name(), mark);
    }
  }

  private String withinBounds(String value, List<Change> changes) {
    String lowest = rows.each(changes, Change::name, Change::lowest);
    String highest = rows.each(changes, Change::name, Change::highest);
    return rows.update(rows.assignMark(value), names(changes), between(lowest, highest));
  }

  private String between(String lowest, String highest) {
    return " AND " + rows.mark() + " BETWEEN " + lowest + " AND " + highest + guard;
  }

  private static String bigint(String value) {
    return "CAST(" + value + " AS BIGINT)";
  }

  private Map<String, Long> read(List<Change> changes) throws SQLException {
    return table.read(session, space, names(changes));
  }

  /** Leaves out names that only a collation matches, two of which could share a row. */
  private Map<String, Long> readExact(List<Change> changes) throws SQLException {
    return table instanceof LeafTable leaf
        ? leaf.readByTag(session, names(changes))
        : read(changes);
  }

  static List<String> names(List<Change> changes) {
    return changes.stream().map(Change::name).toList();
  }
}
