package io.github.snowflakeid.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cache of classes does not take them past the agent. */
class ClassCachesIT {
  private static final String SHOP =
      """
      record Key(long value) {}
      record Line(@SnowflakeId Key id) {}
      class Shop {
        @SnowflakeId long id;
        public static void main(String[] args) {
          System.out.println("IDs " + new Shop().id + " " + new Line(new Key(0)).id().value());
        }
      }
      """;

  @TempDir Path folder;
  private Path jar;

  @BeforeEach
  void packTheProgram() throws IOException {
    jar = folder.resolve("shop.jar");
    String classes = Sources.compile(folder, 17, SHOP).toString();
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "cf", jar.toString(), "-C", classes, ".")).isZero();
  }

  @Test
  void classesThatAnAotCacheLoadsBeforeTheAgentStartsAreWoven() {
    String modules = "--add-modules=java.instrument";
    assertThat(run(jvm(25).options(modules, "-XX:AOTCacheOutput=shop.aot")).lines())
        .contains("IDs 0 0");

    assertWovenFromCache(jvm(25).options(modules, "-XX:AOTCache=shop.aot", "-XX:AOTMode=on"));
  }

  @Test
  void anAotCacheMayBeTrainedUnderTheAgent() {
    assertThat(run(jvm(25).agent().options("-XX:AOTCacheOutput=shop.aot")).lines())
        .contains("IDs 1 2");

    assertWovenFromCache(jvm(25).options("-XX:AOTCache=shop.aot", "-XX:AOTMode=on"));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void classesInASharedArchiveAreWoven(int jdk) {
    assertThat(run(jvm(jdk).options("-XX:ArchiveClassesAtExit=shop.jsa")).lines())
        .contains("IDs 0 0");

    assertWovenFromCache(jvm(jdk).options("-XX:SharedArchiveFile=shop.jsa", "-Xshare:on"));
  }

  private void assertWovenFromCache(Jvm cached) {
    assertThat(run(cached.agent().options("-verbose:class")).lines())
        .as("the cache is in use")
        .anyMatch(line -> line.contains(" Key source: shared objects file"))
        .contains("IDs 1 2");
  }

  private Jvm jvm(int jdk) {
    return Jvm.in(folder).jdk(jdk).counting().classPath(jar, Machine.jar("annotations"));
  }

  private static Child run(Jvm jvm) {
    return jvm.run("Shop").succeeded();
  }
}
