package io.github.snowflakeid.jdbc;

import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that holds marks, and what the store has learnt about it. */
abstract class Table {
  /** As the user knows it. */
  final String name;

  /** Whether a write has been seen to raise a mark. */
  volatile boolean proven;

  /** Whether MySQL's replies hold their LAST_INSERT_ID, which a trigger prevents. Null at first. */
  volatile @Nullable Boolean showsInsertIds;

  private volatile @Nullable String pinned;

  Table(String name) {
    this.name = name;
  }

  abstract MarkRows rows(Session session, String space) throws SQLException;

  /** Returns those of the marks that exist, by the names that were asked for. */
  abstract Map<String, Long> read(Session session, String space, Collection<String> names)
      throws SQLException;

  abstract Map<String, Long> readAll(Session session, String space) throws SQLException;

  /**
   * Returns the name for statements. On PostgreSQL it has the schema in which the table was first
   * found, since the next connection from a pool or a pooler may have another search path.
   */
  final String qualifiedName(Session session) throws SQLException {
    String known = pinned;
    if (known != null || session.dialect != Dialect.POSTGRESQL || name.contains(".")) {
      return known == null ? name : known;
    }
    List<String> schema =
        session.query(
            row -> row.getString(1),
            "SELECT quote_ident(nspname) FROM pg_class c JOIN pg_namespace n"
                + " ON n.oid = relnamespace WHERE c.oid = to_regclass('"
                + name
                + "')");
    if (schema.isEmpty()) {
      return name;
    }
    found(session);
    String qualified = schema.get(0) + "." + name;
    pinned = qualified;
    return qualified;
  }

  /** Is called when PostgreSQL's search path first leads to the table. */
  void found(Session session) throws SQLException {}
}
