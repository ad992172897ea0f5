package io.github.snowflakeid.benchmarks;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Times the Spring Boot example's start: bare, with the agent, and with the starter as well. */
final class SpringStart {
  private static final int ROUNDS = 12;
  private static final String STARTED = "Started OrderService";
  private static final Path EXAMPLE =
      Path.of("examples/spring-boot/target/snowflakeid-example-spring-boot.jar");

  private SpringStart() {}

  static String compare() throws IOException {
    Path state = Scratch.folder();
    List<String> with = program(EXAMPLE);
    List<String> without = program(withoutStarter());
    double[] bare = new double[ROUNDS];
    double[] agent = new double[ROUNDS];
    double[] starter = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      bare[i] = Launch.millisUntil(STARTED, state, without);
      agent[i] = Launch.millisUntil(STARTED, state, without, Jmh.AGENT);
      starter[i] = Launch.millisUntil(STARTED, state, with, Jmh.AGENT);
    }
    Table table = new Table("median of " + ROUNDS, "without ms", "with ms", "ratio");
    row(table, "the agent", bare, agent);
    row(table, "the starter", agent, starter);
    return table.toString();
  }

  private static List<String> program(Path jar) {
    return List.of(
        "-Dsnowflakeid.secret=Vq3kP9xLw2Zr7TbN5mYc8HdJ4sFg6AeU",
        "-jar",
        jar.toString(),
        "--server.address=127.0.0.1",
        "--server.port=0");
  }

  /** Returns a copy of the example that lacks the starter and all that it brings but the core. */
  private static Path withoutStarter() throws IOException {
    Path copy = Files.copy(EXAMPLE, Scratch.folder().resolve("without-starter.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(copy);
        Stream<Path> libraries = Files.list(jar.getPath("BOOT-INF/lib"))) {
      for (Path library : libraries.toList()) {
        if (library.getFileName().toString().matches("snowflakeid-(?!annotations).*")) {
          Files.delete(library);
        }
      }
    }
    return copy;
  }

  private static void row(Table table, String added, double[] without, double[] with) {
    double before = Table.median(without);
    double after = Table.median(with);
    table.row(added + ", in the example's start", before, after, Table.times(after / before));
  }
}
