package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreProvider;
import io.github.snowflakeid.store.StoreSettings;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code jdbc:} URLs, or a {@code DataSource}:
 *
 * <pre>{@code
 * IdGenerator ids = IdGenerator.builder().store(JdbcStoreProvider.of(dataSource)).build();
 * }</pre>
 */
public final class JdbcStoreProvider implements StoreProvider {
  private final @Nullable DataSource dataSource;

  /** For {@link java.util.ServiceLoader}: a provider that connects by the {@code store} URL. */
  public JdbcStoreProvider() {
    dataSource = null;
  }

  private JdbcStoreProvider(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  /**
   * Returns a store that borrows a connection for each call, on a thread of its own, so outside the
   * caller's transaction. It never closes the data source.
   */
  public static StoreProvider of(DataSource dataSource) {
    return new JdbcStoreProvider(Objects.requireNonNull(dataSource, "dataSource"));
  }

  @Override
  public Store open(StoreSettings settings) {
    return new JdbcStore(settings, dataSource);
  }

  @Override
  public Set<String> schemes() {
    return Set.of("jdbc");
  }

  @Override
  public Set<String> keys() {
    return Set.of(LeafTable.KEY);
  }
}
