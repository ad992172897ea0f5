package io.github.snowflakeid.builds;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Machine;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.filter.ClassFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiMethod;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javassist.bytecode.AnnotationDefaultAttribute;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds each jar to its API of 1.0.0, in source and in binary form. The script beside the baseline
 * says how that is made.
 */
class ReleasedApiIT {
  @ParameterizedTest
  @CsvSource({
    "annotations, annotations",
    "annotations, annotations-tests",
    "agent, agent",
    "agent, agent-plugin",
    "processor, processor",
    "integrations/cli, cli",
    "integrations/hibernate, hibernate",
    "integrations/jdbc, jdbc",
    "integrations/mybatis, mybatis",
    "integrations/redis, redis",
    "integrations/zookeeper, zookeeper"
  })
  void jarKeepsItsApi(String module, String name) throws IOException {
    Path jar = Machine.jar(module).resolveSibling("snowflakeid-" + name + ".jar");
    List<JApiClass> broken = breaks(baseline(name), jar);
    assertThat(broken).withFailMessage(() -> describe(broken)).isEmpty();
  }

  /** The control: a step back to 1.0.0 removes what came since. */
  @Test
  void removedClassOrMethodIsABreak() throws IOException {
    assertThat(describe(breaks(Machine.jar("annotations"), baseline("annotations"))))
        .containsPattern("REMOVED (CLASS|INTERFACE): .*IdFormat\\b")
        .containsPattern("REMOVED METHOD: .* using\\(")
        .containsPattern("REMOVED METHOD: .* format\\(\\)");
  }

  private static Path baseline(String name) {
    return Machine.projectFile("tests/builds/api-1.0.0/" + name + ".jar");
  }

  private static List<JApiClass> breaks(Path older, Path newer) throws IOException {
    Set<String> promised = classesIn(older);
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.getFilters().getIncludes().add((ClassFilter) type -> promised.contains(type.getName()));
    // The frameworks whose interfaces we implement are not on this class path.
    options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
    List<JApiClass> types =
        new JarArchiveComparator(options).compare(archive(older), archive(newer));
    assertThat(types).isNotEmpty();
    types.forEach(type -> type.getMethods().removeIf(ReleasedApiIT::isNewElementWithDefault));
    return types.stream()
        .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
        .toList();
  }

  /** japicmp takes it for an abstract method, though no use of the annotation has to change. */
  private static boolean isNewElementWithDefault(JApiMethod method) {
    return method.getOldMethod().isEmpty()
        && method.getNewMethod().orElseThrow().getAttribute(AnnotationDefaultAttribute.tag) != null;
  }

  private static Set<String> classesIn(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .map(name -> name.replace(".class", "").replace('/', '.'))
          .collect(Collectors.toSet());
    }
  }

  private static JApiCmpArchive archive(Path jar) {
    return new JApiCmpArchive(jar.toFile(), jar.getFileName().toString());
  }

  private static String describe(List<JApiClass> types) {
    Options options = Options.newDefault();
    options.setOutputOnlyModifications(true);
    return new StdoutOutputGenerator(options, new ArrayList<>(types)).generate();
  }
}
