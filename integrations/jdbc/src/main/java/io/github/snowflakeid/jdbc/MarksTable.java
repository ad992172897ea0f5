package io.github.snowflakeid.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.github.snowflakeid.internal.remote.MarkServer.EntryKey;
import io.github.snowflakeid.internal.remote.MarkServer.Rewrite;
import io.github.snowflakeid.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The table {@code snowflakeid_marks}: a row for each mark, definition and failover record. It is
 * created by the first INSERT that misses it, so an account that only uses it needs no right to
 * create.
 */
final class MarksTable extends Table {
  record Row(EntryKey key, long mark, String text) {}

  static final String NAME = "snowflakeid_marks";

  private static final int FORMAT = 1;

  private final String namespace;

  MarksTable(String namespace) {
    super(NAME);
    this.namespace = namespace;
  }

  @Override
  MarkRows rows(Session session, String space) throws SQLException {
    Dialect dialect = session.dialect;
    return new MarkRows(
        dialect,
        qualifiedName(session),
        "namespace = "
            + dialect.exact(namespace)
            + " AND space = "
            + dialect.exact(space)
            + " AND format_version = "
            + FORMAT,
        "name",
        "mark",
        "mark",
        0,
        dialect::exact,
        row -> dialect.exact(row, 1));
  }

  @Override
  Map<String, Long> read(Session session, String space, Collection<String> names)
      throws SQLException {
    return find(session, names.stream().map(name -> new EntryKey(space, name)).toList()).stream()
        .collect(toMap(row -> row.key().name(), Row::mark));
  }

  /** A row is inserted with 0 before its first write, and until then it is no mark. */
  @Override
  Map<String, Long> readAll(Session session, String space) throws SQLException {
    return all(session, space).stream()
        .filter(row -> row.mark() != 0)
        .collect(toMap(row -> row.key().name(), Row::mark));
  }

  @Override
  void found(Session session) throws SQLException {
    TableCreator.warnOfTwin(session);
  }

  List<Row> all(Session session, String space) throws SQLException {
    return select(session, "space = " + session.dialect.exact(space));
  }

  List<Row> find(Session session, Collection<EntryKey> keys) throws SQLException {
    Dialect dialect = session.dialect;
    StringJoiner any = new StringJoiner(" OR ", "(", ")");
    keys.stream()
        .collect(groupingBy(EntryKey::space, mapping(key -> dialect.exact(key.name()), toList())))
        .forEach(
            (space, names) ->
                any.add(
                    "space = %s AND name IN (%s)"
                        .formatted(dialect.exact(space), String.join(", ", names))));
    return select(session, any.toString());
  }

  /** Adds the rows that are missing, with a mark of 0. Takes their texts by name. */
  void insert(Session session, String space, Map<String, String> texts) throws SQLException {
    // In order, so that two of these cannot deadlock.
    Map<String, String> missing = new TreeMap<>(texts);
    for (boolean created = false; !missing.isEmpty(); ) {
      try {
        session.write(insertion(session, space, missing));
        return;
      } catch (SQLException e) {
        if (Failures.isMissingTable(e) && !created) {
          TableCreator.create(session, qualifiedName(session));
          created = true;
        } else if (!Failures.isDuplicate(e)
            || !missing.keySet().removeAll(read(session, space, missing.keySet()).keySet())) {
          throw e;
        }
      }
    }
  }

  /** Replaces the texts of rows in one space, each if it is as expected. */
  void rewrite(Session session, String space, List<Rewrite> rewrites, String guard)
      throws SQLException {
    MarkRows rows = rows(session, space);
    Dialect dialect = session.dialect;
    String text = rows.each(rewrites, r -> r.key().name(), r -> dialect.exact(r.text()));
    String expected =
        rows.each(rewrites, r -> r.key().name(), r -> dialect.exact(String.valueOf(r.expected())));
    List<String> names = rewrites.stream().map(r -> r.key().name()).toList();
    session.write(
        rows.update("definition = " + text, names, " AND definition = " + expected + guard));
  }

  private String insertion(Session session, String space, Map<String, String> texts)
      throws SQLException {
    Dialect dialect = session.dialect;
    String start = "(" + dialect.exact(namespace) + ", " + dialect.exact(space) + ", ";
    return "INSERT INTO "
        + qualifiedName(session)
        + " (namespace, space, name, mark, definition, format_version) VALUES "
        + texts.entrySet().stream()
            .map(row -> dialect.exact(row.getKey()) + ", 0, " + dialect.exact(row.getValue()))
            .map(values -> start + values + ", " + FORMAT + ")")
            .collect(joining(", "))
        + dialect.unlessPresent();
  }

  private List<Row> select(Session session, String condition) throws SQLException {
    String sql =
        "SELECT space, name, mark, definition, format_version FROM %s WHERE namespace = %s AND %s"
            .formatted(qualifiedName(session), session.dialect.exact(namespace), condition);
    try {
      return session.query(row -> row(session.dialect, row), sql);
    } catch (SQLException e) {
      if (Failures.isMissingTable(e)) {
        return List.of();
      }
      throw e;
    }
  }

  private static Row row(Dialect dialect, ResultSet row) throws SQLException {
    int format = row.getInt("format_version");
    if (format != FORMAT) {
      throw StoreException.refused(
          "The table snowflakeid_marks holds a row in format "
              + format
              + ", but this version reads format "
              + FORMAT
              + ". Upgrade snowflakeid-jdbc.");
    }
    EntryKey key = new EntryKey(dialect.exact(row, 1), dialect.exact(row, 2));
    return new Row(key, row.getLong(3), dialect.exact(row, 4));
  }
}
