package io.github.snowflakeid.mongodb;

import com.mongodb.client.MongoDatabase;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreProvider;
import io.github.snowflakeid.store.StoreSettings;
import java.util.Objects;
import java.util.Set;

/**
 * Serves {@code mongodb://} and {@code mongodb+srv://} URLs, or an application's own client:
 *
 * <pre>{@code
 * IdGenerator ids =
 *     IdGenerator.builder().store(MongoStoreProvider.of(client.getDatabase("shop"))).build();
 * }</pre>
 */
public final class MongoStoreProvider implements StoreProvider {
  /** For {@link java.util.ServiceLoader}: a provider that connects by the {@code store} URL. */
  public MongoStoreProvider() {}

  /**
   * Returns a store in this database. It calls the primary on a thread of its own, outside the
   * caller's session and transaction, and waits for a majority's journals whatever the client's
   * write concern is. It never closes the client.
   */
  public static StoreProvider of(MongoDatabase database) {
    Objects.requireNonNull(database, "database");
    return settings -> SyncDatabase.storeIn(database, settings);
  }

  @Override
  public Store open(StoreSettings settings) {
    try {
      return SyncDatabase.storeAt(new MongoUrl(settings), settings);
    } catch (NoClassDefFoundError e) {
      throw StoreException.refused(
          "snowflakeid.store is a MongoDB URL, but the driver is missing. Add"
              + " org.mongodb:mongodb-driver-sync.");
    }
  }

  @Override
  public Set<String> schemes() {
    return Set.of("mongodb", "mongodb+srv");
  }
}
