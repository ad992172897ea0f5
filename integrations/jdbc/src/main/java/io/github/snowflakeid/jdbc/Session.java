package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * A connection on which each statement commits by itself, durably, and in bounded time.
 *
 * <p>No transaction spans two round trips, so a client that freezes holds no lock. The driver is
 * given nothing to prepare, so a pooler that moves the connection between servers has nothing to
 * mix up: {@link Dialect#exact(String)} keeps text as text.
 */
final class Session {
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** The reply to MySQL's UPDATE. A trigger on the table hides the ID, which then is 0. */
  record Updated(long rows, long lastInsertId) {}

  private interface Use<T> {
    T apply(Statement statement) throws SQLException;
  }

  /**
   * Has PostgreSQL wait for its disk and its synchronous standbys, and say so if it does not. That
   * holds for this statement's commit alone, so neither a pool nor PgBouncer passes it on.
   */
  private static final String DURABLY =
      "set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
          + " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true),"
          + " set_config('client_min_messages', 'warning', true)";

  private static final int MYSQL_OUT_OF_RANGE = 1264;

  final Dialect dialect;

  /** Whether this is an H2 database in a file. */
  final boolean checkpoints;

  private final Connection connection;
  private final Duration timeout;
  private final boolean autoCommit;
  private final int networkTimeout;
  private final PreparedWrites prepared;

  Session(Connection connection, Duration timeout, boolean borrowed) throws SQLException {
    this.connection = connection;
    this.timeout = timeout;
    dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
    // H2 writes a commit to its file up to half a second later.
    checkpoints = dialect == Dialect.H2 && !connection.getMetaData().getURL().contains(":mem:");
    prepared = new PreparedWrites(!borrowed);
    autoCommit = connection.getAutoCommit();
    networkTimeout = connection.getNetworkTimeout();
    // A second more lets the server cancel a statement that waits for a lock, and not pile them up.
    connection.setNetworkTimeout(Runnable::run, (seconds(timeout) + 1) * 1000);
    if (!autoCommit) {
      connection.setAutoCommit(true);
    } else if (!borrowed || dialect == Dialect.POSTGRESQL) {
      // On MySQL this costs round trips, so there each write checks the mode instead.
      forceAutoCommit();
    }
  }

  static int seconds(Duration timeout) {
    return (int) timeout.plusMillis(999).toSeconds();
  }

  /** Also ends an open transaction, and corrects a driver that is wrong about the server's mode. */
  void forceAutoCommit() throws SQLException {
    connection.setAutoCommit(false);
    connection.setAutoCommit(true);
  }

  boolean isAlive() throws SQLException {
    return connection.isValid(Math.max(seconds(timeout) / 2, 1));
  }

  /** Leaves the connection as it came, since not every pool resets it. */
  void close() throws SQLException {
    try (connection) {
      if (!autoCommit) {
        connection.setAutoCommit(false);
      }
      connection.setNetworkTimeout(Runnable::run, networkTimeout);
    }
  }

  /** When, on the monotonic clock, work that begins now has outlasted its caller. */
  long deadlineNanos() {
    return System.nanoTime() + timeout.toNanos();
  }

  <T> List<T> query(Reader<T> reader, String sql) throws SQLException {
    return run(statement -> rows(statement, reader, sql));
  }

  void execute(String sql) throws SQLException {
    run(statement -> statement.execute(sql));
  }

  /** Runs an INSERT or UPDATE whose effect the caller reads afterwards. */
  void write(String sql) throws SQLException {
    if (dialect == Dialect.MYSQL) {
      update(sql);
    } else {
      returning(row -> true, sql, "1");
    }
  }

  /** Runs an INSERT or UPDATE on PostgreSQL or H2, and returns columns of the changed rows. */
  <T> List<T> returning(Reader<T> reader, String sql, String columns) throws SQLException {
    if (dialect == Dialect.H2) {
      List<T> changed = query(reader, "SELECT " + columns + " FROM FINAL TABLE (" + sql + ")");
      checkpoint();
      return changed;
    }
    long token = newToken();
    return writeOnPostgres(reader, withReturning(sql, columns, Long.toString(token)), token);
  }

  /** The same for a statement that recurs with other literals, which it takes as SQL. */
  <T> List<T> returning(
      Reader<T> reader, Function<List<String>, String> sql, List<String> literals, String columns)
      throws SQLException {
    if (dialect == Dialect.H2) {
      return returning(reader, sql.apply(literals), columns);
    }
    long token = newToken();
    List<String> withToken = new ArrayList<>(literals);
    withToken.add(Long.toString(token));
    return prepared.send(
        this,
        values -> withReturning(sql.apply(values), columns, values.get(literals.size())),
        withToken,
        whole -> writeOnPostgres(reader, whole, token));
  }

  /** Runs an INSERT or UPDATE on MySQL. */
  Updated update(String sql) throws SQLException {
    return run(
        statement -> {
          long rows = statement.executeUpdate(sql, Statement.RETURN_GENERATED_KEYS);
          try (ResultSet keys = statement.getGeneratedKeys()) {
            return unlessWarned(statement, new Updated(rows, keys.next() ? keys.getLong(1) : 0));
          }
        });
  }

  void checkpoint() throws SQLException {
    if (checkpoints) {
      execute("CHECKPOINT SYNC");
    }
  }

  /**
   * A data source's options can still make the driver name a statement. A token shows whose ran.
   */
  private static long newToken() {
    return ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
  }

  private static String withReturning(String sql, String columns, String token) {
    return sql + " RETURNING " + columns + ", " + token + "::bigint AS token, " + DURABLY;
  }

  private <T> List<T> writeOnPostgres(Reader<T> reader, String sql, long token)
      throws SQLException {
    Reader<T> ifOurs =
        row -> {
          if (row.getLong("token") != token) {
            throw StoreException.refused(Failures.MIXED_UP + ".");
          }
          return reader.read(row);
        };
    return run(statement -> unlessWarned(statement, rows(statement, ifOurs, sql)));
  }

  /**
   * PostgreSQL reports success with a warning when its wait for a standby is cancelled, and so does
   * MySQL, outside its strict mode, when it cuts a number to fit a column.
   */
  private <T> T unlessWarned(Statement statement, T result) throws SQLException {
    for (SQLWarning w = statement.getWarnings(); w != null; w = w.getNextWarning()) {
      boolean against =
          dialect == Dialect.MYSQL
              ? w.getErrorCode() == MYSQL_OUT_OF_RANGE
              : !"00000".equals(w.getSQLState());
      if (against) {
        throw StoreException.unavailable(
            "The database warned about a write, so its outcome is unknown: " + w.getMessage());
      }
    }
    return result;
  }

  private static <T> List<T> rows(Statement statement, Reader<T> reader, String sql)
      throws SQLException {
    try (ResultSet rows = statement.executeQuery(sql)) {
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(reader.read(rows));
      }
      return results;
    }
  }

  /** Starts again only after the server has said that it rolled the statement back. */
  private <T> T run(Use<T> use) throws SQLException {
    long deadline = deadlineNanos();
    while (true) {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        // H2 would keep this for the whole connection, and limits its waits for locks by itself.
        if (dialect != Dialect.H2) {
          statement.setQueryTimeout(seconds(timeout));
        }
        return use.apply(statement);
      } catch (SQLException e) {
        if (!Failures.isRolledBack(e) || System.nanoTime() - deadline > 0) {
          throw e;
        }
      }
    }
  }
}
