package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.testing.Servers;
import org.junit.jupiter.api.BeforeAll;

class MySqlIT extends MySqlContract {

  @BeforeAll
  static void start() {
    server = Servers.mysql();
  }
}
