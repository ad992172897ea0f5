package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.rigs.Machine;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Compiles fixtures in this JVM under {@code -Xlint:all}, and runs them. */
final class Build {
  private final Path folder;
  private final List<Path> classPath = new ArrayList<>(List.of(core()));
  private final List<Processor> processors = new ArrayList<>();

  Build(Path folder) {
    this.folder = folder;
  }

  /** The jar of a test dependency, by its artifact ID. */
  static Path library(String artifact) {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(entry -> entry.getFileName().toString().matches(artifact + "-\\d.*\\.jar"))
        .findFirst()
        .orElseThrow();
  }

  Build with(String... artifacts) {
    Arrays.stream(artifacts).map(Build::library).forEach(classPath::add);
    return this;
  }

  /** Compiles classes without the processor, and puts them on the class path. */
  Build withCompiled(String... sources) throws IOException {
    return keep(javac(List.of(), sources));
  }

  /** Puts an earlier compilation's classes on the class path. */
  Build keep(Compilation compilation) throws IOException {
    assertThat(compilation.errors()).isEmpty();
    Path classes = Files.createTempDirectory(folder, "classes");
    for (JavaFileObject file : compilation.generatedFiles()) {
      if (file.getKind() == JavaFileObject.Kind.CLASS) {
        Path target = classes.resolve(file.toUri().getPath().replace("/CLASS_OUTPUT/", ""));
        Files.createDirectories(target.getParent());
        try (InputStream in = file.openInputStream()) {
          Files.copy(in, target);
        }
      }
    }
    classPath.add(0, classes);
    return this;
  }

  /** Adds a processor that writes these classes in the first round. */
  Build generating(String... sources) {
    processors.add(new Generating(List.of(sources)));
    return this;
  }

  Compilation compile(String... sources) {
    List<Processor> all = new ArrayList<>(List.of(new SnowflakeIdProcessor()));
    all.addAll(processors);
    return javac(all, sources);
  }

  /** Returns each error and warning as {@code Order.java:2 ERROR text}. */
  List<String> diagnose(String... sources) {
    return compile(sources).diagnostics().stream().map(Build::describe).toList();
  }

  /**
   * Compiles with no warning, and returns as text what some statements return. They run in the
   * first source's package on a core of their own, where each generator counts from 1.
   */
  String run(String statements, String... sources) throws Exception {
    String pack = sources[0].startsWith("package") ? sources[0].split(";", 2)[0] + ";" : "";
    String check =
        pack
            + "@SuppressWarnings({\"deprecation\", \"removal\", \"auxiliaryclass\"})"
            + " public final class Check { private Check() {} public static Object run() {"
            + statements
            + "} }";
    Compilation compilation =
        compile(Stream.concat(Arrays.stream(sources), Stream.of(check)).toArray(String[]::new));
    assertThat(compilation.diagnostics()).isEmpty();
    return keep(compilation).call(Source.of(check).name());
  }

  String call(String className) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      try {
        return String.valueOf(loader.loadClass(className).getMethod("run").invoke(null));
      } finally {
        loader.loadClass("io.github.snowflakeid.SnowflakeIds").getMethod("close").invoke(null);
      }
    }
  }

  static String sourceOf(Compilation compilation, String helper) throws IOException {
    return compilation.generatedSourceFile(helper).orElseThrow().getCharContent(true).toString();
  }

  private Compilation javac(List<Processor> all, String... sources) {
    return Compiler.javac()
        .withProcessors(all)
        .withClasspath(classPath.stream().map(Path::toFile).toList())
        .withOptions("-Xlint:all,-processing")
        .compile(Arrays.stream(sources).map(code -> Source.of(code).inMemory()).toList());
  }

  private static Path core() {
    return Machine.locationOf(SnowflakeId.class);
  }

  private static String describe(Diagnostic<? extends JavaFileObject> diagnostic) {
    JavaFileObject file = diagnostic.getSource();
    return (file == null ? "" : Path.of(file.getName()).getFileName())
        + ":"
        + diagnostic.getLineNumber()
        + " "
        + diagnostic.getKind()
        + " "
        + diagnostic.getMessage(Locale.ROOT);
  }

  private static final class Generating extends AbstractProcessor {
    private List<String> pending;

    Generating(List<String> sources) {
      pending = sources;
    }

    @Override
    public Set<String> getSupportedAnnotationTypes() {
      return Set.of("*");
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
      return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
      for (String code : pending) {
        Source source = Source.of(code);
        try (Writer out = processingEnv.getFiler().createSourceFile(source.name()).openWriter()) {
          out.write(source.text());
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      pending = List.of();
      return false;
    }
  }
}
