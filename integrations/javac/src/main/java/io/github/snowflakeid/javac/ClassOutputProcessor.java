package io.github.snowflakeid.javac;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic.Kind;
import javax.tools.StandardLocation;

/**
 * Tells {@link WeavingPlugin} where class files go, or warns that the compiler runs no plugin. It
 * asks for every round, since the annotation of a local class shows in none.
 */
@SupportedAnnotationTypes("*")
public final class ClassOutputProcessor extends AbstractProcessor {
  /** For the compiler. */
  public ClassOutputProcessor() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (!Handover.isOpen()) {
      warnOfUnwovenFields(annotations, round);
      return false;
    }
    try {
      handOverFolders(round);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return false;
  }

  private void handOverFolders(RoundEnvironment round) throws IOException {
    try {
      Handover.add(Handover.ANY_MODULE, folder(""));
    } catch (FilerException severalModules) {
      for (ModuleElement module :
          round.getRootElements().stream()
              .map(processingEnv.getElementUtils()::getModuleOf)
              .distinct()
              .toList()) {
        String name = module.getQualifiedName().toString();
        Handover.add(name, folder(name + "/"));
      }
    }
  }

  /** Asks where a file would go, which creates nothing. Without -d, javac drops its folder. */
  private URI folder(String modulePrefix) throws IOException {
    String probe = "snowflakeid-probe/file";
    String uri =
        processingEnv
            .getFiler()
            .getResource(StandardLocation.CLASS_OUTPUT, modulePrefix, probe)
            .toUri()
            .toString();
    return uri.endsWith(probe)
        ? URI.create(uri.substring(0, uri.length() - probe.length()))
        : Handover.BESIDE_SOURCES;
  }

  private void warnOfUnwovenFields(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    annotations.stream()
        .filter(IdFields::isAnnotation)
        .flatMap(annotation -> round.getElementsAnnotatedWith(annotation).stream())
        .filter(IdFields::needsWeaving)
        .forEach(
            field ->
                processingEnv
                    .getMessager()
                    .printMessage(
                        Kind.MANDATORY_WARNING,
                        IdFields.notWoven(
                            field,
                            "this compiler runs no javac plugin. Build with javac, or run with"
                                + " -javaagent:snowflakeid-agent.jar."),
                        field));
  }
}
