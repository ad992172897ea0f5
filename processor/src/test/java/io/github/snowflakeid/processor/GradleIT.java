package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GradleIT {
  private static final String BUILD =
      """
      plugins { id 'java' }
      dependencies {
        implementation files('%s')
        compileOnly files('%s')
        annotationProcessor files('%s', '%s')
      }
      """;

  @TempDir Path folder;

  @Test
  void onlyChangedClassesAndTheirHelpersAreCompiledAgain() throws IOException {
    Path lombok = Build.library("lombok");
    Files.writeString(folder.resolve("settings.gradle"), "rootProject.name = 'shop'");
    Files.writeString(
        folder.resolve("build.gradle"),
        BUILD.formatted(Machine.jar("annotations"), lombok, lombok, Machine.jar("processor")));
    write("class Order { @SnowflakeId long id; }");
    write("class Gift extends Order {}");
    write("record Paid(@SnowflakeId long id) {}");
    write("class Doomed { @SnowflakeId long id; }");
    assertThat(compile())
        .containsExactly(
            "Doomed", "DoomedIds", "Gift", "GiftIds", "Order", "OrderIds", "Paid", "PaidIds");

    // Lombok is first on the path, and claims the only annotation of this compilation.
    write("@lombok.Getter class Gift extends Order { private String note; }");
    assertThat(compile()).containsExactly("Gift", "GiftIds");

    write("class Order { @SnowflakeId long id; @SnowflakeId(\"refs\") private long ref; }");
    write("class Doomed {}");
    assertThat(compile()).containsExactly("Doomed", "Gift", "GiftIds", "Order", "OrderIds");
    assertThat(classes().resolve("DoomedIds.class")).doesNotExist();

    Project check =
        new Project(
            folder,
            17,
            Project.main(
                """
                Gift gift = GiftIds.assign(new Gift());
                System.out.println(gift.id + " " + SnowflakeIds.generator("refs").next());
                """));
    Path core = Machine.jar("annotations");
    check.javac("-cp", Project.path(core, classes())).succeeded();
    assertThat(
            check
                .java()
                .classPath(core, classes(), check.classes())
                .run("Main")
                .succeeded()
                .lines())
        .containsExactly("1 2");
  }

  private void write(String code) {
    Source.of(code).writeUnder(folder.resolve("src/main/java"));
  }

  private Path classes() {
    return folder.resolve("build/classes/java/main");
  }

  /** Runs Gradle, and returns the top-level classes that it wrote. */
  private List<String> compile() throws IOException {
    for (Path file : classFiles()) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
    String jvm = "-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    Child.start(
            folder,
            Map.of(
                "JAVA_HOME", Machine.jdk(17).toString(),
                "GRADLE_USER_HOME", folder.resolve("home").toString(),
                "JAVA_OPTS", jvm),
            List.of(
                Machine.program("gradle", "GRADLE_HOME").toString(),
                "--no-daemon",
                "--offline",
                "--no-watch-fs",
                "-Dorg.gradle.jvmargs=" + jvm,
                "compileJava"))
        .succeeded();
    return classFiles().stream()
        .filter(file -> file.toFile().lastModified() != 0)
        .map(file -> file.getFileName().toString().replace(".class", ""))
        .filter(name -> !name.contains("$"))
        .sorted()
        .toList();
  }

  private List<Path> classFiles() {
    return Stream.ofNullable(classes().toFile().listFiles())
        .flatMap(Arrays::stream)
        .map(File::toPath)
        .toList();
  }
}
