package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.internal.remote.Warnings;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens sessions, by URL or from a data source. */
final class Database implements BoundedConnection.Client<Session> {
  private final Callable<Connection> source;
  private final Predicate<String> harmless;
  private final boolean pooled;
  private final Duration timeout;
  private volatile boolean checked;

  Database(StoreSettings settings, @Nullable DataSource dataSource) {
    if (dataSource == null) {
      JdbcUrl url = new JdbcUrl(settings);
      source = url::connect;
      harmless = url::isHarmless;
    } else {
      source = dataSource::getConnection;
      harmless = message -> false;
    }
    pooled = dataSource != null;
    timeout = settings.timeout();
  }

  @Override
  public Session connect() throws Exception {
    Connection connection = source.call();
    try {
      return new Session(connection, timeout);
    } catch (SQLException | RuntimeException e) {
      try (connection) {
        throw e;
      }
    }
  }

  /** Before the first write, finds out whether the database would keep it. */
  void checkDurability(Session session) throws SQLException {
    if (checked) {
      return;
    }
    session.checkpoint();
    String risk =
        switch (session.dialect) {
          case POSTGRESQL -> differs(session, "SHOW fsync", "fsync", "on");
          case MYSQL ->
              differs(
                  session,
                  "SELECT @@innodb_flush_log_at_trx_commit",
                  "innodb_flush_log_at_trx_commit",
                  "1");
          case H2 -> null;
        };
    checked = true;
    if (risk != null) {
      Warnings.once(risk);
    }
  }

  private static @Nullable String differs(Session session, String sql, String setting, String safe)
      throws SQLException {
    String value = session.query(row -> row.getString(1), sql).get(0);
    return value.equals(safe)
        ? null
        : "The store's database has %s=%s, so its crash can lose reservations and repeat IDs. Set it to %s."
            .formatted(setting, value, safe);
  }

  @Override
  public boolean isAlive(Session session) throws SQLException {
    return session.isAlive();
  }

  @Override
  public void close(Session session) throws SQLException {
    session.close();
  }

  @Override
  public boolean borrows() {
    return pooled;
  }

  @Override
  public StoreException explain(Throwable failure, boolean connected) {
    return Failures.explain(failure, connected, harmless);
  }
}
