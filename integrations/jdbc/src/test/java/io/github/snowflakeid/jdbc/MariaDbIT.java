package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.settings;

import io.github.snowflakeid.rigs.Servers;
import io.github.snowflakeid.store.Store;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MariaDbIT extends MySqlContract {

  @BeforeAll
  static void start() {
    server = Servers.mariadb();
  }

  @Test
  void serverWithoutTheTlsThatTheUrlAsksForIsRefused() {
    try (Store store =
        provider().open(settings(server.url().replace("=disable", "=trust"), namespace))) {
      assertRefused(() -> store.add("n", 1), "TLS");
    }
  }
}
