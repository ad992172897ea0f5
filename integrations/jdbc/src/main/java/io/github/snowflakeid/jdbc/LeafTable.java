package io.github.snowflakeid.jdbc;

import static java.util.stream.Collectors.toMap;

import io.github.snowflakeid.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counters in Leaf's table, shared with live Leaf servers. There {@code max_id} is the next number
 * to reserve, so one above the mark. No other column is written, and no row is added: a mistyped
 * name would start at 1 and repeat Leaf's IDs. The table has no namespaces, and its own collation
 * matches names to tags, as it does for Leaf's UPDATE.
 */
final class LeafTable extends Table {
  static final String KEY = "store-leaf-table";

  private static final String MARK = "(GREATEST(max_id, 1) - 1)";
  private static final String SEGMENT = "segment";
  private static final String IN_LEAF = "segment in a Leaf table (" + KEY + ")";
  private static final String NOT_IN_LEAF = "segment without " + KEY;

  LeafTable(String table) {
    super(table);
    if (!table.matches("([A-Za-z_]\\w{0,63}\\.)?[A-Za-z_]\\w{0,63}")) {
      throw StoreException.refused(
          "snowflakeid."
              + KEY
              + " is not a plain table name. Write it as leaf_alloc or as schema.leaf_alloc.");
    }
  }

  /**
   * A replica that lacks the setting would count in another table, so definitions tell where. This
   * rewords them, and takes out and returns the segments that have no row.
   */
  List<String> toStored(Session session, Map<String, String> definitions) throws SQLException {
    definitions.replaceAll((generator, text) -> text.equals(SEGMENT) ? IN_LEAF : text);
    List<String> unknown = new ArrayList<>(definitions.keySet());
    unknown.removeIf(generator -> !IN_LEAF.equals(definitions.get(generator)));
    if (!unknown.isEmpty()) {
      unknown.removeAll(read(session, SEGMENT, unknown).keySet());
    }
    unknown.forEach(definitions::remove);
    return unknown;
  }

  static String fromStored(String stored) {
    return switch (stored) {
      case IN_LEAF -> SEGMENT;
      case SEGMENT -> NOT_IN_LEAF;
      default -> stored;
    };
  }

  @Override
  MarkRows rows(Session session, String space) throws SQLException {
    return new MarkRows(
        session.dialect,
        qualifiedName(session),
        "1 = 1",
        "biz_tag",
        "max_id",
        MARK,
        1,
        session.dialect::collated,
        row -> row.getString(1));
  }

  @Override
  Map<String, Long> read(Session session, String space, Collection<String> names)
      throws SQLException {
    Map<String, Long> byTag = readByTag(session, names);
    Map<String, Long> marks = new HashMap<>();
    for (String wanted : names) {
      if (byTag.containsKey(wanted)) {
        marks.put(wanted, byTag.get(wanted));
      } else {
        Map<String, Long> matched = names.size() == 1 ? byTag : readByTag(session, List.of(wanted));
        matched.values().forEach(mark -> marks.put(wanted, mark));
      }
    }
    return marks;
  }

  @Override
  Map<String, Long> readAll(Session session, String space) throws SQLException {
    return select(session, "");
  }

  /** Returns the marks that the names match, by the table's own spelling. */
  Map<String, Long> readByTag(Session session, Collection<String> names) throws SQLException {
    return select(session, " WHERE " + rows(session, SEGMENT).named(names));
  }

  StoreException noRow(String tag) {
    return StoreException.refused(
        "The table "
            + name
            + " has no row whose biz_tag is \""
            + tag
            + "\". Name the generator after its tag, or insert the row as you would for Leaf.");
  }

  private Map<String, Long> select(Session session, String where) throws SQLException {
    return session
        .query(
            row -> Map.entry(row.getString(1), row.getLong(2)),
            "SELECT biz_tag, " + MARK + " FROM " + qualifiedName(session) + where)
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
