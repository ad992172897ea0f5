package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.store.Store;
import java.util.ArrayList;
import java.util.List;

/** Opens stores. Generators with equal store settings share one, and so its connection. */
public final class Stores {
  private static final class Shared {
    final Object key;
    final Store store;
    int users = 1;

    Shared(Object key, Store store) {
      this.key = key;
      this.store = store;
    }
  }

  private static final List<Shared> OPEN = new ArrayList<>();

  private Stores() {}

  /** Returns the configured store, which goes back through {@link #release}. */
  public static Store open(StoreAddress key) {
    synchronized (OPEN) {
      for (Shared shared : OPEN) {
        if (shared.key.equals(key)) {
          shared.users++;
          return shared.store;
        }
      }
    }
    // A provider loads classes, which must not happen under a lock. A race costs one connection.
    Store store = key.open();
    synchronized (OPEN) {
      OPEN.add(new Shared(key, store));
    }
    return store;
  }

  /** Closes a store once its last user has released it. */
  public static void release(Store store) {
    synchronized (OPEN) {
      for (int i = 0; i < OPEN.size(); i++) {
        if (OPEN.get(i).store == store) {
          if (--OPEN.get(i).users > 0) {
            return;
          }
          OPEN.remove(i);
          break;
        }
      }
    }
    store.close();
  }
}
