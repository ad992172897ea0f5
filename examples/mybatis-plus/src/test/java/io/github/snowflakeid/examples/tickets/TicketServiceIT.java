package io.github.snowflakeid.examples.tickets;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fat jar, run before and after the move on one database. */
final class TicketServiceIT {
  @TempDir Path folder;

  @Test
  void theMoveKeepsTheRowsAndTheirOrder() {
    Instant start = Instant.now();
    List<String> before = run("--old", "a", "b");
    List<String> after = run("c", "d", "e");

    assertThat(after.subList(0, 2)).isEqualTo(before);
    List<String[]> rows = after.stream().map(line -> line.split(" ", -1)).toList();
    assertThat(rows).map(row -> row[2]).containsExactly("a", "b", "c", "d", "e");
    assertThat(rows)
        .map(row -> Long.parseLong(row[0]) >> 12 & 1023)
        .containsExactly(1L, 1L, 32L, 32L, 32L);
    assertThat(rows)
        .allSatisfy(row -> assertThat(Instant.parse(row[1])).isBetween(start, Instant.now()));
  }

  private List<String> run(String... arguments) {
    Path jar =
        Machine.projectFile("examples/mybatis-plus/target/snowflakeid-example-mybatis-plus.jar");
    String[] command =
        Stream.concat(Stream.of("-jar", jar.toString()), Stream.of(arguments))
            .toArray(String[]::new);
    // The example's database is embedded, so the default folder's warning comes with the rows.
    return Jvm.in(folder).run(command).succeeded().lines().stream()
        .filter(line -> !line.contains("IDs are unique only among"))
        .toList();
  }
}
