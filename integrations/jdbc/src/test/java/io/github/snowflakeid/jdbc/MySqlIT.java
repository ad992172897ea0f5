package io.github.snowflakeid.jdbc;

import static io.github.snowflakeid.testing.StoreChecks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Servers;
import io.github.snowflakeid.testing.Logs;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MySqlIT extends MySqlContract {

  @BeforeAll
  static void start() {
    server = Servers.mysql();
  }

  @Test
  void replicationByStatementGetsAWarningAndNoGuard() {
    sql().execute("SET GLOBAL binlog_format = STATEMENT");
    try (Logs logs = new Logs()) {
      assertThat(open(namespace).add("n", 1)).isOne();
      eventually("it warns", () -> logs.containing("binlog_format").size() == 1);
    } finally {
      sql().execute("SET GLOBAL binlog_format = ROW");
    }
  }
}
