package io.github.snowflakeid.tests.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Processes of their own, whose class path holds the starter and little else. */
final class DeployedIT {
  private static final String BARE =
      "test-classes|snowflakeid-.*|commons-logging.*|jspecify.*|micrometer-(observation|commons).*"
          + "|spring-(boot|boot-autoconfigure|core|jcl|beans|aop|context|expression)-\\d.*";
  private static final String WITH_H2 =
      BARE
          + "|h2-.*|HikariCP.*|slf4j-api.*|logback.*|spring-(boot-)?(jdbc|sql|tx|transaction|persistence)-\\d.*";

  @EnableAutoConfiguration
  static final class Main {
    public static void main(String[] args) {
      SpringApplication.run(Main.class, args);
      System.out.println("id " + SnowflakeIds.next());
    }
  }

  @TempDir Path folder;

  @Test
  void withNoDatabaseItCountsInTheDefaultFolderAndADatabaseGoesOnFromThere() {
    assertThat(run(Jvm.in(folder), BARE).succeeded().lines()).contains("id 1");
    Child moved = run(Jvm.in(folder), WITH_H2).succeeded();
    assertThat(moved.lines()).anyMatch(line -> line.startsWith("id ")).doesNotContain("id 1");
    assertThat(moved.out() + moved.err()).contains("only among", "the embedded H2 database");
  }

  @Test
  void anEmbeddedDatabaseIsRefusedUnderAnOrchestrator() {
    Child child = run(Jvm.in(folder).variable("K_SERVICE", "shop"), WITH_H2);
    assertThat(child.exitCode()).isNotZero();
    assertThat(child.out() + child.err())
        .contains("APPLICATION FAILED TO START", "the embedded H2 database", "snowflakeid.store");
  }

  private static Child run(Jvm jvm, String jars) {
    Path[] classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toAbsolutePath())
            .filter(entry -> entry.getFileName().toString().matches(jars))
            .toArray(Path[]::new);
    return jvm.classPath(classPath).run(Main.class.getName(), "--snowflakeid.strategy=segment");
  }
}
