package io.github.snowflakeid.builds;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Machine;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ShippedJarsIT {
  private static final String BOM = "integrations/bom/pom.xml";

  @ParameterizedTest
  @MethodSource("io.github.snowflakeid.builds.Checkout#shippedModules")
  void jarIsAModuleNamedAfterIt(String module) {
    String suffix =
        switch (module) {
          case "annotations" -> "";
          case "integrations/spring-boot-starter" -> ".boot";
          default -> "." + Path.of(module).getFileName();
        };
    assertModuleName(Machine.jar(module), suffix);
  }

  @ParameterizedTest
  @CsvSource({"annotations, tests, .testing", "agent, plugin, .agent"})
  void jarWithAClassifierIsAModule(String module, String classifier, String suffix) {
    String file = Checkout.artifactOf(module) + "-" + classifier + ".jar";
    assertModuleName(Machine.jar(module).resolveSibling(file), suffix);
  }

  @Test
  void bomListsEveryShippedJarAndNothingElse() throws IOException {
    Set<String> shipped =
        Checkout.shippedModules().stream().map(Checkout::artifactOf).collect(Collectors.toSet());
    assertThat(Checkout.find(BOM, "<dependency>.*?<artifactId>(.*?)<")).hasSameElementsAs(shipped);
    assertThat(Checkout.find(BOM, "(<parent>)"))
        .as("a parent, whose versions would leak")
        .isEmpty();
  }

  /** Asks the JDK, which also refuses a jar whose services or packages no module can have. */
  private static void assertModuleName(Path jar, String suffix) {
    assertThat(ModuleFinder.of(jar).findAll())
        .extracting(reference -> reference.descriptor().name())
        .containsExactly("io.github.snowflakeid" + suffix);
  }
}
