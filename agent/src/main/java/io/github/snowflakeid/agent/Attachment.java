package io.github.snowflakeid.agent;

import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Field;
import net.bytebuddy.agent.ByteBuddyAgent;

/** Installs the transformer in a running JVM, and passes it the classes that it has missed. */
final class Attachment {
  private Attachment() {}

  static synchronized void attach() {
    if (Transformer.isInstalled()) {
      return;
    }
    Instrumentation instrumentation = instrumentation();
    Transformer.install(instrumentation);
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (instrumentation.isModifiableClass(type) && !inJdk(type) && isAnnotated(type)) {
        try {
          instrumentation.retransformClasses(type);
        } catch (UnmodifiableClassException | LinkageError | InternalError e) {
          Transformer.refused(
              type.getClassLoader(),
              type.getName(),
              type.getName()
                  + " was loaded before attachment and cannot be woven now ("
                  + e
                  + "). Attach earlier, or add -javaagent:snowflakeid-agent.jar.");
        }
      }
    }
  }

  private static Instrumentation instrumentation() {
    try {
      return ByteBuddyAgent.install();
    } catch (IllegalStateException e) {
      throw new IllegalStateException(
          "This JVM does not let snowflakeid attach. Start it with"
              + " -javaagent:snowflakeid-agent.jar, or allow attachment: use a full JDK, pass"
              + " -XX:+EnableDynamicAgentLoading and leave out -XX:+DisableAttachMechanism.",
          e);
    }
  }

  private static boolean inJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return type.getModule().isNamed()
        && (loader == null || loader.equals(ClassLoader.getPlatformClassLoader()));
  }

  private static boolean isAnnotated(Class<?> type) {
    try {
      for (Field field : type.getDeclaredFields()) {
        for (Annotation annotation : field.getDeclaredAnnotations()) {
          if (Scan.isAnnotation(annotation.annotationType().descriptorString())) {
            return true;
          }
        }
      }
      return false;
    } catch (LinkageError e) {
      // Reflection needs every field's type, which a working class may lack.
      return fileMentionsAnnotation(type);
    }
  }

  private static boolean fileMentionsAnnotation(Class<?> type) {
    try (InputStream file =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return file != null && Scan.mentionsAnnotation(file.readAllBytes());
    } catch (IOException e) {
      return true;
    }
  }
}
