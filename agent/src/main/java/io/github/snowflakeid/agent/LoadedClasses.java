package io.github.snowflakeid.agent;

import io.github.snowflakeid.agent.weaver.AnnotationPrefilter;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Field;

/** Passes the transformer the classes that were loaded before it was installed. */
final class LoadedClasses {
  private LoadedClasses() {}

  static void weave(Instrumentation instrumentation, Class<?> type) {
    if (instrumentation.isModifiableClass(type)
        && !type.isInterface()
        && !inJdk(type)
        && mayHaveIds(type)) {
      try {
        instrumentation.retransformClasses(type);
      } catch (UnmodifiableClassException | LinkageError | InternalError e) {
        Transformer.refused(
            type.getClassLoader(),
            type.getName(),
            type.getName()
                + " was loaded before the agent started and cannot be woven now ("
                + e
                + "). Start the agent first, with -javaagent and no AOT cache, or weave at build"
                + " time.");
      }
    }
  }

  private static boolean inJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return type.getModule().isNamed()
        && (loader == null || loader.equals(ClassLoader.getPlatformClassLoader()));
  }

  /** Prefers the class file, since reflection initializes each enum that an annotation names. */
  private static boolean mayHaveIds(Class<?> type) {
    try (InputStream file =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return file != null
          ? AnnotationPrefilter.mentionsAnnotation(file.readAllBytes())
          : hasAnnotatedField(type);
    } catch (IOException e) {
      return true;
    }
  }

  private static boolean hasAnnotatedField(Class<?> type) {
    try {
      for (Field field : type.getDeclaredFields()) {
        for (Annotation annotation : field.getDeclaredAnnotations()) {
          if (AnnotationPrefilter.isAnnotation(annotation.annotationType().descriptorString())) {
            return true;
          }
        }
      }
      return false;
    } catch (LinkageError e) {
      // Reflection needs every field's type, which a working class may lack.
      return true;
    }
  }
}
