package io.github.snowflakeid.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Times the Spring Boot example's start: bare, with the agent, and with the starter as well. */
final class SpringStart {
  private static final int ROUNDS = 8;
  private static final List<String> PROGRAM =
      List.of(
          "-Dsnowflakeid.secret=Vq3kP9xLw2Zr7TbN5mYc8HdJ4sFg6AeU",
          "-jar",
          "examples/spring-boot/target/snowflakeid-example-spring-boot.jar",
          "--server.address=127.0.0.1",
          "--server.port=0");
  private static final String WITHOUT_STARTER =
      "--spring.autoconfigure.exclude=io.github.snowflakeid.boot.SnowflakeIdAutoConfiguration"
          + ",io.github.snowflakeid.boot.data.SpringDataAutoConfiguration"
          + ",io.github.snowflakeid.boot.web.WebAutoConfiguration";

  private SpringStart() {}

  static String compare() throws IOException {
    Path state = Scratch.folder();
    List<String> excluding = new ArrayList<>(PROGRAM);
    excluding.add(WITHOUT_STARTER);
    double[] bare = new double[ROUNDS];
    double[] agent = new double[ROUNDS];
    double[] starter = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      bare[i] = Launch.millisUntil("Started ", state, "-Dno.agent", excluding);
      agent[i] = Launch.millisUntil("Started ", state, Jmh.AGENT, excluding);
      starter[i] = Launch.millisUntil("Started ", state, Jmh.AGENT, PROGRAM);
    }
    Table table = new Table("median of " + ROUNDS, "without ms", "with ms", "ratio");
    row(table, "the agent", bare, agent);
    row(table, "the starter's auto-configuration", agent, starter);
    return table.toString();
  }

  private static void row(Table table, String added, double[] without, double[] with) {
    double before = Table.median(without);
    double after = Table.median(with);
    table.row(added + ", in the example's start", before, after, Table.times(after / before));
  }
}
