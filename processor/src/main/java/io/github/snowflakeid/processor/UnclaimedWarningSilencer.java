package io.github.snowflakeid.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auto.service.AutoService;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/**
 * Claims our annotations, and nothing else, so that {@code -Xlint:processing} does not warn that no
 * processor did.
 *
 * <p>javac skips the remaining processors once all annotations are claimed, so this one claims only
 * when it is the last. Within the jar, its name sorts it after {@link SnowflakeIdProcessor}.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes({AnnotatedField.ANNOTATION, PublicIdRules.ANNOTATION})
public final class UnclaimedWarningSilencer extends AbstractProcessor {
  /** For the compiler. */
  public UnclaimedWarningSilencer() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  @SuppressWarnings("DoNotClaimAnnotations") // Nobody comes after the last processor.
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    return !annotations.isEmpty() && isLastProcessor();
  }

  private boolean isLastProcessor() {
    String services = "META-INF/services/" + Processor.class.getName();
    try {
      // A processor that two jars list runs once, in the first one's place.
      Set<String> names = new LinkedHashSet<>();
      for (URL list : Collections.list(getClass().getClassLoader().getResources(services))) {
        read(list).lines().forEach(names::add);
      }
      return names.stream().reduce("", (earlier, later) -> later).equals(getClass().getName());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    // A cached jar would stay open for the life of a build daemon.
    connection.setUseCaches(false);
    try (InputStream in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8).strip();
    }
  }
}
