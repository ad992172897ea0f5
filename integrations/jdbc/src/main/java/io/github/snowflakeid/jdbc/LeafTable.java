package io.github.snowflakeid.jdbc;

import static java.util.stream.Collectors.toMap;

import io.github.snowflakeid.store.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Counters in Leaf's table, shared with live Leaf servers. There {@code max_id} is the next number
 * to reserve, so one above the mark. No other column is written, and no row is added: a mistyped
 * name would start at 1 and repeat Leaf's IDs. The table has no namespaces, and its own collation
 * matches names to tags, as it does for Leaf's UPDATE.
 */
final class LeafTable implements Marks {
  static final String KEY = "store-leaf-table";

  private static final String NEXT = "GREATEST(max_id, 1)";
  private static final String SEGMENT = "segment";
  private static final String IN_LEAF = "segment in a Leaf table (" + KEY + ")";
  private static final String NOT_IN_LEAF = "segment without " + KEY;

  private final String table;

  LeafTable(String table) {
    if (!table.matches("([A-Za-z_]\\w{0,63}\\.)?[A-Za-z_]\\w{0,63}")) {
      throw StoreException.refused(
          "snowflakeid."
              + KEY
              + " is not a plain table name. Write it as leaf_alloc or as schema.leaf_alloc.");
    }
    this.table = table;
  }

  /** A replica that lacks the setting would count in another table, so definitions tell where. */
  static String toStored(String definition) {
    return definition.equals(SEGMENT) ? IN_LEAF : definition;
  }

  static String fromStored(String stored) {
    return switch (stored) {
      case IN_LEAF -> SEGMENT;
      case SEGMENT -> NOT_IN_LEAF;
      default -> stored;
    };
  }

  @Override
  public long read(Session session, String space, String name) throws SQLException {
    return find(session, name).stream().findFirst().orElse(0L);
  }

  @Override
  public Map<String, Long> readAll(Session session, String space) throws SQLException {
    return session
        .query(
            row -> Map.entry(row.getString(1), row.getLong(2) - 1),
            "SELECT biz_tag, " + NEXT + " FROM " + table)
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public boolean compareAndSet(Session session, String space, String name, long expected, long mark)
      throws SQLException {
    if (mark == Long.MAX_VALUE) {
      throw StoreException.exhausted(name);
    }
    String update = "UPDATE " + table + " SET max_id = ? WHERE biz_tag = ? AND " + NEXT + " = ?";
    if (session.write(update, mark + 1, name, expected + 1)) {
      return true;
    }
    requireRow(session, name);
    return false;
  }

  @Override
  public long add(Session session, String name, long amount) throws SQLException {
    long limit = Long.MAX_VALUE - amount;
    OptionalLong next =
        session.raise(
            table, "max_id", NEXT + " + ?", "biz_tag = ? AND max_id <= ?", amount, name, limit);
    if (next.isPresent()) {
      return next.getAsLong() - 1;
    }
    throw read(session, SEGMENT, name) >= limit ? StoreException.exhausted(name) : noRow(name);
  }

  void requireRow(Session session, String name) throws SQLException {
    if (find(session, name).isEmpty()) {
      throw noRow(name);
    }
  }

  private List<Long> find(Session session, String name) throws SQLException {
    return session.query(
        row -> row.getLong(1) - 1,
        "SELECT " + NEXT + " FROM " + table + " WHERE biz_tag = ?",
        name);
  }

  private StoreException noRow(String name) {
    return StoreException.refused(
        "The table "
            + table
            + " has no row whose biz_tag is \""
            + name
            + "\". Name the generator after its tag, or insert the row as you would for Leaf.");
  }
}
