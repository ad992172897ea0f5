package io.github.snowflakeid.redis;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreProvider;
import io.github.snowflakeid.store.StoreSettings;
import java.util.Set;

/** Serves {@code redis://} and {@code rediss://} URLs. */
public final class RedisStoreProvider implements StoreProvider {
  /** For {@link java.util.ServiceLoader}. */
  public RedisStoreProvider() {}

  @Override
  public Store open(StoreSettings settings) {
    return new RedisStore(settings);
  }

  @Override
  public Set<String> schemes() {
    return Set.of("redis", "rediss");
  }

  @Override
  public Set<String> keys() {
    return Set.of(Durability.ACCEPT_LOSS);
  }
}
