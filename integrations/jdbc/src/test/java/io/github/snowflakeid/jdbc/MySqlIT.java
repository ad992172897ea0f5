package io.github.snowflakeid.jdbc;

import io.github.snowflakeid.testing.Server;
import io.github.snowflakeid.testing.Servers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class MySqlIT extends MySqlContract {
  private static Server server;

  @BeforeAll
  static void start() {
    server = Servers.mysql();
  }

  @AfterAll
  static void stop() {
    Stream.ofNullable(server).forEach(Server::close);
  }

  @Override
  protected Server server() {
    return server;
  }
}
