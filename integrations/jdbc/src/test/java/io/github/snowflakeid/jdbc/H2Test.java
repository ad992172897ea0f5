package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreSettings;
import io.github.snowflakeid.testing.StoreContract;
import java.time.Duration;
import java.util.Map;

class H2Test extends StoreContract {
  @Override
  protected Store connect(String otherNamespace) {
    String url = "jdbc:h2:mem:" + namespace + ";IGNORECASE=TRUE";
    return new JdbcStoreProvider()
        .open(new StoreSettings(url, otherNamespace, Duration.ofMinutes(1), Map.of()));
  }
}
