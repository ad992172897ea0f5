package io.github.snowflakeid.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreSettings;
import io.github.snowflakeid.testing.Machine;
import io.github.snowflakeid.testing.StoreContract;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class H2Test extends StoreContract {
  @Test
  void manualGivesTheTablesThatTheStoreCreates() throws IOException {
    assertThat(Files.readString(Machine.projectFile("docs/stores.md")))
        .containsIgnoringWhitespaces(Dialect.POSTGRESQL.createTable(), Dialect.MYSQL.createTable());
  }

  @Override
  protected Store connect(String otherNamespace) {
    String url = "jdbc:h2:mem:" + namespace + ";IGNORECASE=TRUE";
    return new JdbcStoreProvider()
        .open(new StoreSettings(url, otherNamespace, Duration.ofMinutes(1), Map.of()));
  }
}
