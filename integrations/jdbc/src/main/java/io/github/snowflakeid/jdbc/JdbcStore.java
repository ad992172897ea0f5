package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Sends each call to the table that holds its marks. */
final class JdbcStore implements Store {
  private final MarksTable table;
  private final @Nullable LeafTable leaf;
  private final Database database;
  private final BoundedConnection<Session> line;
  private final Duration timeout;

  JdbcStore(StoreSettings settings, @Nullable DataSource dataSource) {
    table = new MarksTable(settings.namespace());
    leaf = settings.option(LeafTable.KEY).map(String::strip).map(LeafTable::new).orElse(null);
    database = new Database(settings, dataSource);
    timeout = settings.timeout();
    line =
        new BoundedConnection<>(
            dataSource == null ? "The database" : "The database or its pool",
            database,
            timeout,
            BoundedConnection.IDLE);
  }

  @Override
  public long read(String space, String name) {
    return line.call(session -> marks(space).read(session, space, name));
  }

  @Override
  public Map<String, Long> readAll(String space) {
    return line.call(session -> marks(space).readAll(session, space));
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    return write(session -> marks(space).compareAndSet(session, space, name, expected, mark));
  }

  @Override
  public long add(String name, long amount) {
    return write(session -> marks(SEGMENTS).add(session, name, amount));
  }

  @Override
  public String define(String generator, String definition) {
    return write(
        session -> {
          if (leaf == null) {
            return table.define(session, generator, definition);
          }
          String stored = LeafTable.toStored(definition);
          if (!stored.equals(definition)) {
            leaf.requireRow(session, generator);
          }
          return LeafTable.fromStored(table.define(session, generator, stored));
        });
  }

  @Override
  public Map<String, String> definitions() {
    Map<String, String> definitions = new HashMap<>(line.call(table::definitions));
    if (leaf != null) {
      definitions.replaceAll((generator, stored) -> LeafTable.fromStored(stored));
    }
    return definitions;
  }

  @Override
  public void close() {
    line.close();
  }

  private Marks marks(String space) {
    return leaf != null && space.equals(SEGMENTS) ? leaf : table;
  }

  /** Starts again only after the server has said that it rolled the statement back. */
  private <T> T write(BoundedConnection.Work<Session, T> work) {
    long deadline = System.nanoTime() + timeout.toNanos();
    return line.call(
        session -> {
          database.checkDurability(session);
          while (true) {
            try {
              return work.apply(session);
            } catch (SQLException e) {
              if (!Failures.isRolledBack(e) || System.nanoTime() - deadline > 0) {
                throw e;
              }
            }
          }
        });
  }
}
