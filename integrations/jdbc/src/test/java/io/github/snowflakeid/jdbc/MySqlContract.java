package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.testing.StoreChecks.SECRET;
import static io.github.snowflakeid.testing.StoreChecks.assertRefused;
import static io.github.snowflakeid.testing.StoreChecks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.testing.Logs;
import org.junit.jupiter.api.Test;

/** What MySQL and MariaDB share. */
abstract class MySqlContract extends DatabaseContract {
  @Override
  Dialect dialect() {
    return Dialect.MYSQL;
  }

  @Override
  String createUser(String name) {
    return "CREATE USER " + name + " IDENTIFIED BY '" + SECRET + "'";
  }

  @Test
  void readOnlyServerIsRefused() {
    sql().execute(createUser("writer"));
    sql().execute("GRANT ALL ON ids.* TO writer");
    assertThat(addAs("writer", SECRET)).isOne();
    sql().execute("SET GLOBAL read_only = ON");
    try {
      assertRefused(() -> addAs("writer", SECRET), "read-only");
    } finally {
      sql().execute("SET GLOBAL read_only = OFF");
    }
    assertThat(addAs("writer", SECRET)).isEqualTo(2);
  }

  @Test
  void serverThatDoesNotFlushItsCommitsGetsAWarning() {
    // A process warns once, so the two servers get different values.
    int value = server.url().contains("mariadb") ? 0 : 2;
    sql().execute("SET GLOBAL innodb_flush_log_at_trx_commit = " + value);
    try (Logs logs = new Logs()) {
      open(namespace).add("n", 1);
      eventually("it warns", () -> logs.containing("trx_commit=" + value + ", so").size() == 1);
    } finally {
      sql().execute("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
    }
  }
}
