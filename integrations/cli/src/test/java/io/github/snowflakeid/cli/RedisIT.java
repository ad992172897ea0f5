package io.github.snowflakeid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Machine;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar on Redis, and the recipe of docs/moving-in.md for a Redis counter. */
class RedisIT {
  @AutoClose private static Server server;
  @TempDir private static Path folder;
  private static Operator operator;

  @BeforeAll
  static void start() {
    server = Servers.redis("--requirepass", "hunter2");
    operator = new Operator(folder, server.url(), "hunter2");
  }

  @Test
  void everyCommandWorksWithAPassword() {
    operator.assertThatEveryCommandWorks();
    operator.assertThatAWrongPasswordIsRefusedAndNotShown();
  }

  @Test
  void aStartBeyondAGapLeavesTheOldCounterRoomAndCanStaySet() {
    long start = increaseOldCounter(48_000_000) + 10_000_000;
    String next = "--generator orders --strategy segment --start " + start;

    assertThat(operator.ids("-n 2 " + next)).containsExactly(start, start + 1);
    assertThat(increaseOldCounter(9_999_999)).isEqualTo(start - 1);
    assertThat(operator.ids(next).get(0)).isGreaterThan(start + 1);
  }

  private static long increaseOldCounter(long amount) {
    String client = Machine.program("redis-cli", "REDIS_HOME").toString();
    List<String> command =
        List.of(client, "-p", "" + server.port(), "INCRBY", "orders", "" + amount);
    Child child = Child.start(folder, Map.of("REDISCLI_AUTH", "hunter2"), command);
    return Long.parseLong(child.succeeded().out().strip());
  }
}
