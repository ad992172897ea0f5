package io.github.snowflakeid.agent;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Makes constructors fill their {@code @SnowflakeId} fields. */
public final class SnowflakeIdAgent {
  private SnowflakeIdAgent() {}

  /** The JVM calls this for {@code -javaagent:snowflakeid-agent.jar}. */
  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    Transformer.install(instrumentation);
    // An AOT cache loads the application's classes before any agent starts, as another agent may.
    ClassLoader application = ClassLoader.getSystemClassLoader();
    String own = SnowflakeIdAgent.class.getPackageName();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (application.equals(type.getClassLoader()) && !type.getName().startsWith(own)) {
        LoadedClasses.weave(instrumentation, type);
      }
    }
  }

  /**
   * Does the work of {@code -javaagent} in the running JVM, for tests and IDE runs. Classes that
   * are already loaded are woven too; objects that already exist stay as they are. It is safe to
   * repeat, and does nothing under {@code -javaagent}.
   *
   * @throws IllegalStateException if the JVM forbids attachment, naming the flag that allows it
   */
  public static void attach() {
    Attachment.attach();
  }
}
