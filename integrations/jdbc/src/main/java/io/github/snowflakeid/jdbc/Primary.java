package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.internal.remote.MarkServer.UNKNOWN;

import io.github.snowflakeid.internal.remote.MarkServer.LineageChanged;
import io.github.snowflakeid.internal.remote.Warnings;
import io.github.snowflakeid.store.StoreException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds out whether the server takes writes and keeps them, and which lineage it has. */
final class Primary {
  /**
   * What one look at the server found.
   *
   * @param guard ends a WHERE clause so that it holds only while all this is still true
   */
  record State(String lineage, String guard, long serverMillis) {
    boolean has(String wanted) {
      return wanted.equals(UNKNOWN) || wanted.equals(lineage);
    }
  }

  /** The timeline is the start of the WAL file's name. pg_control_checkpoint lags a promotion. */
  private static final String POSTGRES_STATE =
      """
      SELECT CASE WHEN NOT pg_is_in_recovery() THEN system_identifier || ' timeline '
               || left(pg_walfile_name(pg_current_wal_lsn()), 8) END,
             pg_postmaster_start_time()::text, (extract(epoch FROM now()) * 1000)::bigint
      FROM pg_control_system()""";

  private static final String MYSQL_SETTINGS =
      """
      SHOW VARIABLES WHERE Variable_name IN ('innodb_flush_log_at_trx_commit', 'log_bin',
        'binlog_format', 'server_uuid', 'wsrep_on', 'group_replication_group_name')""";

  /** Once H2 2.5 reuses space in its file, recovery can drop writes that were checkpointed. */
  private static final String H2_RISK =
      """
      SELECT SETTING_NAME, SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS
      WHERE SETTING_NAME = 'REUSE_SPACE' AND CAST(SETTING_VALUE AS BOOLEAN)
        AND H2VERSION() >= '2.5'""";

  /** An account with all privileges can write to a server that is read-only. */
  private static final String MYSQL_WRITABLE = "CONCAT(@@read_only) IN ('0', 'OFF')";

  /** SQL for the lineage, which is empty where it cannot be read, or null before the first look. */
  private volatile @Nullable String lineageSql;

  private volatile @Nullable State latest;

  /** After a failure, the next connection may lead to a server that is set up otherwise. */
  void forget() {
    lineageSql = null;
    latest = null;
  }

  /** Returns the guard for a write, as a rule without a round trip. */
  String guard(Session session, String lineage) throws SQLException, LineageChanged {
    State state = latest;
    if (state == null || !state.has(lineage)) {
      return require(session, lineage).guard();
    }
    // Without a guard, only a look tells whether MySQL would commit.
    return (session.dialect == Dialect.MYSQL && state.guard().isEmpty() ? look(session) : state)
        .guard();
  }

  State require(Session session, String lineage) throws SQLException, LineageChanged {
    State state = look(session);
    if (!state.has(lineage)) {
      throw new LineageChanged();
    }
    return state;
  }

  /** Refuses a server that is read-only. */
  State look(Session session) throws SQLException {
    String known = lineageSql;
    String sql = known == null ? inspect(session) : known;
    lineageSql = sql;
    State state =
        switch (session.dialect) {
          case POSTGRESQL -> lookAtPostgres(session, sql);
          case MYSQL -> lookAtMySql(session, sql);
          case H2 -> new State("H2", "", System.currentTimeMillis());
        };
    latest = state;
    return state;
  }

  /** Warns of settings that lose commits, and returns the SQL for the lineage. */
  private static String inspect(Session session) throws SQLException {
    session.checkpoint();
    return switch (session.dialect) {
      case POSTGRESQL -> {
        String sql = "SELECT name, setting FROM pg_settings WHERE name = 'fsync'";
        warnUnless(settings(session, sql), "fsync", "on");
        yield POSTGRES_STATE;
      }
      case MYSQL -> {
        Map<String, String> settings = settings(session, MYSQL_SETTINGS);
        warnUnless(settings, "innodb_flush_log_at_trx_commit", "1");
        yield mySqlLineage(settings);
      }
      case H2 -> {
        if (session.checkpoints && !settings(session, H2_RISK).isEmpty()) {
          Warnings.once(
              "The store's database is H2 2.5 or later, whose crash can lose reservations and repeat"
                  + " IDs. Use H2 2.4, or add ;REUSE_SPACE=FALSE to the URL, which lets its file grow.");
        }
        yield "";
      }
    };
  }

  private static String mySqlLineage(Map<String, String> settings) {
    // A replica would run the guard against its own variables, and so drop every write.
    if ("ON".equals(settings.get("log_bin")) && "STATEMENT".equals(settings.get("binlog_format"))) {
      return "";
    }
    // The members of a cluster share their writes, and a balancer moves connections among them.
    if ("ON".equals(settings.get("wsrep_on"))) {
      return "CONCAT('galera ', CRC32(@@wsrep_cluster_name))";
    }
    if (!settings.getOrDefault("group_replication_group_name", "").isEmpty()) {
      return "CONCAT('group ', @@group_replication_group_name)";
    }
    // MariaDB has no UUID, and a container's host name changes without a failover.
    return settings.containsKey("server_uuid")
        ? "@@server_uuid"
        : "CONCAT_WS(' ', @@server_id, @@port, CRC32(@@datadir))";
  }

  /** A primary keeps its timeline until it stops, so its start time is guard enough, and cheap. */
  private State lookAtPostgres(Session session, String sql) throws SQLException {
    Session.Reader<State> reader =
        row -> {
          requireWritable(row.getString(1) != null);
          String started = session.dialect.exact(row.getString(2));
          return new State(
              row.getString(1), " AND pg_postmaster_start_time() = " + started, row.getLong(3));
        };
    try {
      if (!sql.isEmpty()) {
        return session.query(reader, sql).get(0);
      }
    } catch (SQLException e) {
      if (!Failures.isUnsupported(e) && !Failures.isDenied(e)) {
        throw e;
      }
      lineageSql = "";
    }
    return new State(UNKNOWN, "", 0);
  }

  private static State lookAtMySql(Session session, String sql) throws SQLException {
    String lineage = "CAST(" + (sql.isEmpty() ? "''" : sql) + " AS BINARY)";
    String query =
        "SELECT %s, %s, @@autocommit, ROUND(@@timestamp * 1000)".formatted(lineage, MYSQL_WRITABLE);
    record Found(String lineage, boolean autoCommit, long millis) {}
    Session.Reader<Found> reader =
        row -> {
          requireWritable(row.getBoolean(2));
          return new Found(session.dialect.exact(row, 1), row.getBoolean(3), row.getLong(4));
        };
    Found found = session.query(reader, query).get(0);
    if (!found.autoCommit()) {
      session.forceAutoCommit();
    }
    String guard =
        " AND @@autocommit AND %s AND %s = %s"
            .formatted(MYSQL_WRITABLE, lineage, session.dialect.exact(found.lineage()));
    return new State(found.lineage(), sql.isEmpty() ? "" : guard, found.millis());
  }

  private static Map<String, String> settings(Session session, String sql) throws SQLException {
    Map<String, String> settings = new HashMap<>();
    List<Map.Entry<String, String>> rows =
        session.query(
            row -> Map.entry(row.getString(1), row.getString(2) == null ? "" : row.getString(2)),
            sql);
    rows.forEach(row -> settings.put(row.getKey(), row.getValue()));
    return settings;
  }

  private static void warnUnless(Map<String, String> settings, String name, String safe) {
    String value = settings.getOrDefault(name, safe);
    if (!value.equals(safe)) {
      Warnings.once(
          "The store's database has %s=%s, so its crash can lose reservations and repeat IDs. Set it to %s."
              .formatted(name, value, safe));
    }
  }

  private static void requireWritable(boolean writable) {
    if (!writable) {
      throw StoreException.refused(Failures.READ_ONLY + ".");
    }
  }
}
