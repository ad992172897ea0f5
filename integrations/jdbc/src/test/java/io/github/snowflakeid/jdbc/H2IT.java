package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.testing.StoreChecks.SECRET;

import io.github.snowflakeid.testing.Server;
import io.github.snowflakeid.testing.Servers;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class H2IT extends DatabaseContract {
  private static Server server;

  @BeforeAll
  static void start() {
    server = Servers.h2();
  }

  @AfterAll
  static void stop() {
    Stream.ofNullable(server).forEach(Server::close);
  }

  @Override
  protected Server server() {
    return server;
  }

  @Override
  Dialect dialect() {
    return Dialect.H2;
  }

  @Override
  String createUser(String name) {
    return "CREATE USER " + name + " PASSWORD '" + SECRET + "'";
  }
}
