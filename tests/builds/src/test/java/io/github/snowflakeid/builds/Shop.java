package io.github.snowflakeid.builds;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A copy of the small project in the test resources, for a build tool to work on. */
record Shop(Path folder) {
  static Shop copyTo(Path folder) throws IOException {
    Path original = Machine.projectFile("tests/builds/src/test/resources/shop");
    Shop shop = new Shop(folder);
    try (Stream<Path> files = Files.walk(original)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        shop.write(original.relativize(file).toString(), Files.readString(file));
      }
    }
    return shop;
  }

  Shop write(String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
    return this;
  }

  Jvm java() {
    return Jvm.in(folder).counting();
  }

  /** Runs {@code main} from a jar or a folder of classes, and expects one ID for each object. */
  void assertMainGetsIds(Jvm jvm, String classes) {
    jvm.classPath(folder.resolve(classes), Machine.jar("annotations"));
    assertThat(jvm.run("shop.Shop").succeeded().lines()).contains("1 2");
  }

  void assertTestPassed(String reports) {
    assertThat(folder.resolve(reports).resolve("TEST-shop.OrderTest.xml"))
        .content()
        .contains("tests=\"1\"", "skipped=\"0\"", "failures=\"0\"", "errors=\"0\"");
  }
}
