package io.github.snowflakeid.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Classes that a release wove and helpers that it generated, as {@code make-fixture} left them. */
class ReleasedCodeIT {
  @ParameterizedTest
  @CsvSource({"1.0.0, 17, false", "1.0.0, 25, true"})
  void theyPrintOnThePresentJarsWhatTheyPrintedOnTheirOwn(
      String release, int jdk, boolean withAgent, @TempDir Path folder) throws IOException {
    String fixture = "tests/released/src/test/resources/shop-" + release;
    Jvm jvm =
        Jvm.in(folder)
            .jdk(jdk)
            .counting()
            .classPath(Machine.projectFile(fixture + ".jar"), Machine.jar("annotations"));

    assertThat((withAgent ? jvm.agent() : jvm).run("shop.Main").succeeded().lines())
        .isEqualTo(Files.readAllLines(Machine.projectFile(fixture + ".txt")));
  }
}
