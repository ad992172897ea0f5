package io.github.snowflakeid.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A connection on which each statement commits by itself, durably, and in bounded time. */
final class Session {
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Holds for this statement's commit alone, so neither a pool nor PgBouncer passes it on. */
  private static final String SYNCHRONOUS =
      "set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
          + " WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, true)";

  final Dialect dialect;

  private final Connection connection;
  private final int seconds;
  private final boolean autoCommit;
  private final int networkTimeout;
  private final boolean checkpoints;

  Session(Connection connection, Duration timeout) throws SQLException {
    this.connection = connection;
    seconds = seconds(timeout);
    dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
    // H2 writes a commit to its file up to half a second later.
    checkpoints = dialect == Dialect.H2 && !connection.getMetaData().getURL().contains(":mem:");
    autoCommit = connection.getAutoCommit();
    networkTimeout = connection.getNetworkTimeout();
    // A second more lets the server cancel a statement that waits for a lock, and not pile them up.
    connection.setNetworkTimeout(Runnable::run, (seconds + 1) * 1000);
    if (!autoCommit) {
      connection.setAutoCommit(true);
    }
  }

  static int seconds(Duration timeout) {
    return (int) timeout.plusMillis(999).toSeconds();
  }

  boolean isAlive() throws SQLException {
    return connection.isValid(Math.max(seconds / 2, 1));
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

  /** Returns text as a parameter for a column of the marks table. */
  Object exact(String text) {
    return dialect == Dialect.POSTGRESQL ? text : text.getBytes(UTF_8);
  }

  String exact(ResultSet row, String column) throws SQLException {
    return dialect == Dialect.POSTGRESQL
        ? row.getString(column)
        : new String(row.getBytes(column), UTF_8);
  }

  <T> List<T> query(Reader<T> reader, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = bind(statement, values).executeQuery()) {
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(reader.read(rows));
      }
      return results;
    }
  }

  void execute(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement).execute();
    }
  }

  /** Runs an INSERT or UPDATE, and returns whether it changed a row. */
  boolean write(String sql, Object... values) throws SQLException {
    if (dialect == Dialect.POSTGRESQL) {
      return !query(row -> true, sql + " RETURNING " + SYNCHRONOUS, values).isEmpty();
    }
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      boolean changed = bind(statement, values).executeUpdate() > 0;
      checkpoint();
      return changed;
    }
  }

  /** Sets a column to a positive expression, and returns its new value, in one statement. */
  OptionalLong raise(String table, String column, String value, String where, Object... values)
      throws SQLException {
    String set = dialect == Dialect.MYSQL ? "LAST_INSERT_ID(" + value + ")" : value;
    String update = "UPDATE " + table + " SET " + column + " = " + set + " WHERE " + where;
    if (dialect == Dialect.MYSQL) {
      try (PreparedStatement statement =
          connection.prepareStatement(update, Statement.RETURN_GENERATED_KEYS)) {
        return bind(statement, values).executeUpdate() == 0
            ? OptionalLong.empty()
            : OptionalLong.of(lastInsertId(statement));
      }
    }
    String sql =
        dialect == Dialect.H2
            ? "SELECT " + column + " FROM FINAL TABLE (" + update + ")"
            : update + " RETURNING " + column + ", " + SYNCHRONOUS;
    List<Long> raised = query(row -> row.getLong(1), sql, values);
    checkpoint();
    return raised.stream().mapToLong(Long::longValue).findFirst();
  }

  void checkpoint() throws SQLException {
    if (checkpoints) {
      execute("CHECKPOINT SYNC");
    }
  }

  private static long lastInsertId(Statement statement) throws SQLException {
    try (ResultSet keys = statement.getGeneratedKeys()) {
      if (!keys.next()) {
        throw new SQLException("The reply to an UPDATE lacks its LAST_INSERT_ID.");
      }
      return keys.getLong(1);
    }
  }

  private PreparedStatement bind(PreparedStatement statement, Object... values)
      throws SQLException {
    // H2 would keep this for the whole connection, and limits its waits for locks by itself.
    if (dialect != Dialect.H2) {
      statement.setQueryTimeout(seconds);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
