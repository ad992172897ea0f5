package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections, by URL or from a data source, and holds what they have in common. */
final class Database implements BoundedConnection.Client<JdbcServer> {
  private final Callable<Connection> source;
  private final Predicate<String> harmless;
  private final boolean borrows;
  private final Duration timeout;
  private final Primary primary = new Primary();
  private final MarksTable marks;
  private final @Nullable LeafTable leaf;

  Database(StoreSettings settings, @Nullable DataSource dataSource, boolean borrows) {
    marks = new MarksTable(settings.namespace());
    leaf = settings.option(LeafTable.KEY).map(String::strip).map(LeafTable::new).orElse(null);
    if (dataSource == null) {
      JdbcUrl url = new JdbcUrl(settings);
      source = url::connect;
      harmless = url::isHarmless;
    } else {
      source = dataSource::getConnection;
      harmless = message -> false;
    }
    this.borrows = borrows;
    timeout = settings.timeout();
  }

  @Override
  public JdbcServer connect() throws Exception {
    Connection connection = source.call();
    try {
      return new JdbcServer(new Session(connection, timeout, borrows), primary, marks, leaf);
    } catch (SQLException | RuntimeException e) {
      try (connection) {
        throw e;
      }
    }
  }

  @Override
  public boolean isAlive(JdbcServer server) throws SQLException {
    return server.session().isAlive();
  }

  @Override
  public void close(JdbcServer server) throws SQLException {
    server.session().close();
  }

  @Override
  public boolean borrows() {
    return borrows;
  }

  @Override
  public StoreException explain(Throwable failure, boolean connected) {
    primary.forget();
    return Failures.explain(failure, connected, harmless);
  }
}
