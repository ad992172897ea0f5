package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.store.Store.SEGMENTS;
import static java.util.stream.Collectors.toMap;

import io.github.snowflakeid.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * The table {@code snowflakeid_marks}: a row for each mark and each definition. It is created by
 * the first INSERT that misses it, so an account that only uses it needs no right to create.
 */
final class MarksTable implements Marks {
  private record Row(String name, long mark, String definition) {}

  private static final int FORMAT = 1;
  private static final String DEFINITIONS = "definition";
  private static final String SELECT =
      "SELECT name, mark, definition, format_version FROM snowflakeid_marks"
          + " WHERE namespace = ? AND space = ?";
  private static final String COUNT = "SELECT COUNT(*) FROM snowflakeid_marks";
  private static final String ROW =
      "namespace = ? AND space = ? AND name = ? AND format_version = " + FORMAT;

  private final String namespace;

  MarksTable(String namespace) {
    this.namespace = namespace;
  }

  @Override
  public long read(Session session, String space, String name) throws SQLException {
    return find(session, space, name).stream().mapToLong(Row::mark).sum();
  }

  @Override
  public Map<String, Long> readAll(Session session, String space) throws SQLException {
    return all(session, space).stream().collect(toMap(Row::name, Row::mark));
  }

  @Override
  public boolean compareAndSet(Session session, String space, String name, long expected, long mark)
      throws SQLException {
    Object[] values = {
      mark, session.exact(namespace), session.exact(space), session.exact(name), expected
    };
    String update = "UPDATE snowflakeid_marks SET mark = ? WHERE " + ROW + " AND mark = ?";
    if (ifTableExists(() -> session.write(update, values), false)) {
      return true;
    }
    // Reading also refuses a newer format, which the UPDATE takes for a lost race.
    return find(session, space, name).isEmpty()
        && expected == 0
        && insert(session, space, new Row(name, mark, ""));
  }

  @Override
  public long add(Session session, String name, long amount) throws SQLException {
    long limit = Long.MAX_VALUE - amount;
    Object[] values = {
      amount, session.exact(namespace), session.exact(SEGMENTS), session.exact(name), limit
    };
    // A row that the first UPDATE misses is there for the second, whoever inserts it.
    for (int round = 0; round < 2; round++) {
      OptionalLong mark =
          ifTableExists(
              () ->
                  session.raise(
                      "snowflakeid_marks", "mark", "mark + ?", ROW + " AND mark <= ?", values),
              OptionalLong.empty());
      if (mark.isPresent()) {
        return mark.getAsLong();
      }
      List<Row> found = find(session, SEGMENTS, name);
      if (found.isEmpty() && insert(session, SEGMENTS, new Row(name, amount, ""))) {
        return amount;
      }
      if (!found.isEmpty() && found.get(0).mark() > limit) {
        throw StoreException.exhausted(name);
      }
    }
    throw unchangeable();
  }

  String define(Session session, String generator, String definition) throws SQLException {
    List<Row> found = find(session, DEFINITIONS, generator);
    if (found.isEmpty()) {
      insert(session, DEFINITIONS, new Row(generator, 0, definition));
      found = find(session, DEFINITIONS, generator);
    }
    return found.stream().findFirst().orElseThrow(MarksTable::unchangeable).definition();
  }

  Map<String, String> definitions(Session session) throws SQLException {
    return all(session, DEFINITIONS).stream().collect(toMap(Row::name, Row::definition));
  }

  private List<Row> find(Session session, String space, String name) throws SQLException {
    return select(
        session,
        " AND name = ?",
        session.exact(namespace),
        session.exact(space),
        session.exact(name));
  }

  private List<Row> all(Session session, String space) throws SQLException {
    return select(session, "", session.exact(namespace), session.exact(space));
  }

  private static List<Row> select(Session session, String more, Object... values)
      throws SQLException {
    return ifTableExists(
        () -> session.query(row -> row(session, row), SELECT + more, values), List.of());
  }

  private static Row row(Session session, ResultSet row) throws SQLException {
    int format = row.getInt("format_version");
    if (format != FORMAT) {
      throw StoreException.refused(
          "The table snowflakeid_marks holds a row in format "
              + format
              + ", but this version reads format "
              + FORMAT
              + ". Upgrade snowflakeid-jdbc.");
    }
    return new Row(
        session.exact(row, "name"), row.getLong("mark"), session.exact(row, "definition"));
  }

  /** Returns false if a rival was first. An upsert cannot say so on MySQL. */
  private boolean insert(Session session, String space, Row row) throws SQLException {
    Sql<Boolean> insert =
        () ->
            session.write(
                "INSERT INTO snowflakeid_marks"
                    + " (namespace, space, name, mark, definition, format_version)"
                    + " VALUES (?, ?, ?, ?, ?, ?)",
                session.exact(namespace),
                session.exact(space),
                session.exact(row.name()),
                row.mark(),
                session.exact(row.definition()),
                FORMAT);
    try {
      if (ifTableExists(insert, false)) {
        return true;
      }
      create(session);
      return insert.run();
    } catch (SQLException e) {
      if (Failures.isDuplicate(e)) {
        return false;
      }
      throw e;
    }
  }

  private static void create(Session session) throws SQLException {
    if (session.dialect == Dialect.H2) {
      createAndRename(session);
      return;
    }
    try {
      session.execute(session.dialect.createTable());
    } catch (SQLException e) {
      // IF NOT EXISTS does not cover a rival who is creating the table at this moment.
      if (!Failures.isDuplicate(e)) {
        throw e;
      }
    }
  }

  /**
   * H2 shows a new table before it has its primary key. Rivals could each insert the same row in
   * between, and all be granted the first range.
   */
  private static void createAndRename(Session session) throws SQLException {
    String draft = "snowflakeid_draft_" + UUID.randomUUID().toString().replace("-", "");
    session.execute(session.dialect.createTable(draft));
    try {
      session.execute("ALTER TABLE " + draft + " RENAME TO snowflakeid_marks");
    } catch (SQLException e) {
      session.execute("DROP TABLE " + draft);
      // A rival who wins narrowly causes a general error, so only a look tells what happened.
      Sql<Boolean> look = () -> !session.query(row -> true, COUNT).isEmpty();
      if (!ifTableExists(look, false)) {
        throw e;
      }
    }
  }

  private static StoreException unchangeable() {
    return StoreException.refused(
        "The table snowflakeid_marks does not keep what is written to it. Check its columns against"
            + " docs/stores.md, and remove any row security or trigger.");
  }

  private interface Sql<T> {
    T run() throws SQLException;
  }

  private static <T> T ifTableExists(Sql<T> sql, T otherwise) throws SQLException {
    try {
      return sql.run();
    } catch (SQLException e) {
      if (Failures.isMissingTable(e)) {
        return otherwise;
      }
      throw e;
    }
  }
}
