package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.store.Store.SEGMENTS;
import static io.github.snowflakeid.testing.StoreChecks.SECRET;
import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.settings;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Servers;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.testing.Logs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresIT extends DatabaseContract {

  @BeforeAll
  static void start() {
    // Commits that the store did not force to disk would be lost when the server is killed.
    server = Servers.postgres("--synchronous_commit=off", "--wal_writer_delay=10s");
  }

  @Override
  Dialect dialect() {
    return Dialect.POSTGRESQL;
  }

  @Override
  String createUser(String name) {
    return "REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE USER "
        + name
        + " PASSWORD '"
        + SECRET
        + "'";
  }

  @Test
  void standbyIsRefused() throws Exception {
    open(namespace).add("n", 1);
    server.kill();
    Path standby = Files.createFile(server.folder().resolve("data/standby.signal"));
    Files.setOwner(standby, Files.getOwner(standby.getParent()));
    try {
      server.start();
      assertRefused(() -> open(namespace).add("n", 1), "read-only");
      assertThat(open(namespace).read(SEGMENTS, "n")).isOne();
    } finally {
      server.kill();
      Files.delete(standby);
    }
  }

  @Test
  void passwordInTheUrlIsDecodedAndNotLogged() {
    sql().execute("CREATE USER typed SUPERUSER PASSWORD '" + SECRET + "&'");
    String url = server.url().replace("user=postgres", "user=typed&password=" + SECRET + "%26");
    try (Logs logs = new Logs();
        Store store = provider().open(settings(url, namespace))) {
      assertThat(store.add("n", 1)).isOne();
      assertThat(logs.containing("Connecting with URL")).isNotEmpty();
      assertThat(logs.containing(SECRET)).isEmpty();
    }
  }

  @Test
  void missingDatabaseIsRefused() {
    try (Store store =
        provider().open(settings(server.url().replace("/postgres?", "/other?"), namespace))) {
      assertRefused(() -> store.add("n", 1), "does not exist");
    }
  }
}
