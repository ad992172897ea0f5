package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.testing.StoreContract;

class MemoryStoreTest extends StoreContract {
  @Override
  protected Store connect(String namespace) {
    return new MemoryStore(namespace);
  }
}
