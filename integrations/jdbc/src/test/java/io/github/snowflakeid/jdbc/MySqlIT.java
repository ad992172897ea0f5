package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.rigs.Servers;
import org.junit.jupiter.api.BeforeAll;

class MySqlIT extends MySqlContract {

  @BeforeAll
  static void start() {
    server = Servers.mysql();
  }
}
