package io.github.snowflakeid.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Servers;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case has its own JVM, since a process warns once. */
class H2FileIT {
  @ParameterizedTest
  @CsvSource({
    "./ids, true",
    "./ids;MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE, true",
    "./ids;MODE=MySQL;DATABASE_TO_UPPER=FALSE, true",
    "./ids;REUSE_SPACE=false, false",
    "mem:ids, false"
  })
  void fileThatCanLoseCheckpointsGetsAWarning(String url, boolean warned, @TempDir Path folder) {
    String log =
        Jvm.in(folder)
            .options("-cp", Servers.classPath())
            .setting("store", "jdbc:h2:" + url)
            .start(Draw.class.getName())
            .succeeded()
            .err();
    assertThat(log.contains("add ;REUSE_SPACE=FALSE")).as(log).isEqualTo(warned);
  }

  public static final class Draw {
    private Draw() {}

    public static void main(String[] arguments) {
      System.out.println(SnowflakeIds.next());
    }
  }
}
