package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavacIT {
  private static final String ORDER =
      "class Order { @SnowflakeId private long id; long id() { return id; } }";
  private static final String MAIN =
      Project.main("System.out.println(OrderIds.assign(new Order()).id());");

  private final Path core = Machine.jar("annotations");
  private final Path processor = Machine.jar("processor");
  @TempDir Path folder;

  @Test
  void jarHoldsOnlyItsOwnPackage() throws IOException {
    try (JarFile jar = new JarFile(processor.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .allMatch(name -> name.startsWith("io/github/snowflakeid/processor/"))
          .anyMatch(name -> name.endsWith("/JavaFile.class"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void processorPathBuildsWithNoWarningAtAll(int jdk) {
    Project project = new Project(folder, jdk, ORDER, MAIN);
    Child javac = project.javac("-Xlint:all", "-Werror", "-cp", core, "-processorpath", processor);
    assertThat(javac.succeeded().err()).isEmpty();
    assertThat(project.run(project.java())).containsExactly("1");
  }

  @Test
  void onJdk25TheClassPathNeedsProcFull() {
    Project project = new Project(folder, 25, ORDER, MAIN);
    String path = Project.path(core, processor);
    assertThat(project.javac("-cp", path).err()).contains("cannot find symbol", "OrderIds");
    project.javac("-cp", path, "-proc:full").succeeded();
    assertThat(project.run(project.java())).containsExactly("1");
  }

  @Test
  void compactSourceFileGetsNoHelperAndNoError() {
    Project project = new Project(folder, 25);
    String code = "record Paid(@io.github.snowflakeid.SnowflakeId long id) {} void main() {}";
    project.add(new Source("Script", code).writeUnder(folder));
    project.javac("-cp", core, "-processorpath", processor).succeeded();
    assertThat(project.classes()).isDirectoryNotContaining("glob:**Ids.*");
  }

  @Test
  void leftoverHelperAmongTheSourcesIsAcceptedUntilItIsOutOfDate() {
    Project project = new Project(folder, 17, "final class Order { @SnowflakeId long id; }");
    project.javac("-cp", core, "-processorpath", processor).succeeded();
    project.add(project.classes().resolve("OrderIds.java"));
    project.javac("-cp", core, "-processorpath", processor).succeeded();

    Source.of("final class Order { @SnowflakeId long id, ref; }").writeUnder(folder.resolve("src"));
    assertThat(project.javac("-cp", core, "-processorpath", processor).err())
        .contains("error: The helper for Order", "If an earlier build left it, delete it");
  }

  @ParameterizedTest
  @CsvSource({"17, true", "17, false", "25, true", "25, false"})
  void lombokRunsOnEitherSideOfUs(int jdk, boolean lombokFirst) {
    Project project =
        new Project(
            folder,
            jdk,
            "@lombok.Value class Key { long value; }",
            "@lombok.Value class Money { @SnowflakeId long id; @SnowflakeId Key key; int cents; }",
            "@lombok.Data class Order { @SnowflakeId private Long id; }",
            Project.main(
                "System.out.println(List.of(MoneyIds.assign(new Money(0, null, 5)), OrderIds.assign(new Order())));"));
    withLombok(project, lombokFirst, core).succeeded();
    assertThat(project.run(project.java()))
        .containsExactly("[Money(id=1, key=Key(value=2), cents=5), Order(id=3)]");
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void heirGetsItsHelperWhenLombokClaimsEveryAnnotationFirst(int jdk) {
    Project base = new Project(folder, jdk, ORDER);
    base.javac("-cp", core).succeeded();
    Project project =
        new Project(
            folder,
            jdk,
            "@lombok.Getter class Gift extends Order { private String note = \"hi\"; }",
            Project.main(
                "Gift g = GiftIds.assign(new Gift()); System.out.println(g.id() + g.getNote());"));
    withLombok(project, true, core, base.classes()).succeeded();
    assertThat(project.run(project.java())).containsExactly("1hi");
    assertThat(project.classes().resolve("OrderIds.java")).doesNotExist();
  }

  @Test
  void lombokAfterUsStillRunsWhenOursIsTheOnlyAnnotation() {
    Project project =
        new Project(
            folder,
            17,
            ORDER,
            Project.main(
                "lombok.val order = OrderIds.assign(new Order()); System.out.println(order.id());"));
    withLombok(project, false, core).succeeded();
    assertThat(project.run(project.java())).containsExactly("1");
  }

  @Test
  void fieldThatLombokMakesAConstantIsRefused() {
    Project project =
        new Project(folder, 17, "@lombok.Value class Money { @SnowflakeId long id = 0; }");
    assertThat(withLombok(project, false, core).err()).contains("Money.id is a constant");
  }

  @Test
  void namedModuleOpensNothingOfItsOwnAndIsToldWhatAnotherMustOpen() throws IOException {
    Project lib =
        new Project(
            Files.createDirectory(folder.resolve("lib")),
            17,
            "module lib { requires io.github.snowflakeid; exports base; }",
            "package base; public class Base { @SnowflakeId private long id; public long id() { return id; } }");
    lib.javac("-p", core).succeeded();
    Project app =
        new Project(
            folder,
            17,
            "module app { requires io.github.snowflakeid; requires lib; }",
            "package shop; class Order { @SnowflakeId private Key id; long id() { return id.value(); } private record Key(long value) {} }",
            "package shop; class Gift extends base.Base {}",
            "package shop; "
                + Project.main(
                    """
                    System.out.println(OrderIds.assign(new Order()).id());
                    System.out.println(GiftIds.assign(new Gift()).id());
                    """));
    String needed = Project.path(core, lib.classes());
    app.javac("-Xlint:all", "-Werror", "-p", needed, "-processorpath", processor).succeeded();

    String modules = Project.path(core, lib.classes(), app.classes());
    Child closed = app.java().options("-p", modules).run("-m", "app/shop.Main");
    assertThat(closed.lines()).containsExactly("1");
    assertThat(closed.err())
        .contains(
            "base.Base.id is in a closed package. Add \"opens base to io.github.snowflakeid;\" to module lib.");
    for (String friend : List.of("io.github.snowflakeid", "app")) {
      Jvm opened = app.java().options("-p", modules, "--add-opens", "lib/base=" + friend);
      assertThat(opened.run("-m", "app/shop.Main").succeeded().lines()).containsExactly("1", "2");
    }
  }

  private Child withLombok(Project project, boolean lombokFirst, Path... classPath) {
    Path lombok = Build.library("lombok");
    return project.javac(
        "-cp",
        Project.path(classPath) + File.pathSeparator + lombok,
        "-processorpath",
        lombokFirst ? Project.path(lombok, processor) : Project.path(processor, lombok));
  }
}
