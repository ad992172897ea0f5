package io.github.snowflakeid.zookeeper;

import io.github.snowflakeid.internal.remote.BoundedConnection;
import io.github.snowflakeid.internal.remote.OptimisticServer;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreProvider;
import io.github.snowflakeid.store.StoreSettings;
import java.time.Duration;
import java.util.Set;

/** Serves {@code zookeeper://} URLs. */
public final class ZooKeeperStoreProvider implements StoreProvider {
  /** For {@link java.util.ServiceLoader}. */
  public ZooKeeperStoreProvider() {}

  @Override
  public Store open(StoreSettings settings) {
    return open(settings, BoundedConnection.IDLE);
  }

  static Store open(StoreSettings settings, Duration idle) {
    Ensemble ensemble = new Ensemble(settings);
    return OptimisticServer.store(
        new BoundedConnection<>(ensemble.name, ensemble, settings.timeout(), idle),
        new Tree(ensemble, settings.namespace()),
        settings);
  }

  @Override
  public Set<String> schemes() {
    return Set.of("zookeeper");
  }
}
