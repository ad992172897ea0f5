package io.github.snowflakeid.internal.entity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.snowflakeid.SnowflakeId;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a class is woven. Weaving changes only method bodies, which reflection cannot
 * see, so the evidence is the agent's own record or the class file.
 */
final class WovenCheck {
  static final String WOVEN = "";

  private static final String AGENT = "io.github.snowflakeid.agent.Transformer";
  private static final String IDS =
      SnowflakeId.class.getPackageName().replace('.', '/') + "/runtime/Ids";

  /** The constant pool's entry for the name {@code fill}: its tag, its length and its text. */
  private static final String FILL = "\1\0\4fill";

  private WovenCheck() {}

  /** Returns {@link #WOVEN}, the agent's reason for refusing the class, or null if not woven. */
  static @Nullable String outcome(Class<?> type) {
    String outcome = askAgent(ClassLoader.getSystemClassLoader(), type);
    if (outcome == null) {
      // An agent that was attached lives wherever the application's libraries do.
      outcome = askAgent(type.getClassLoader(), type);
    }
    if (outcome == null) {
      outcome = askAgent(Thread.currentThread().getContextClassLoader(), type);
    }
    return outcome == null && isWovenOnDisk(type) ? WOVEN : outcome;
  }

  private static @Nullable String askAgent(@Nullable ClassLoader loader, Class<?> type) {
    try {
      Method outcome = Class.forName(AGENT, true, loader).getDeclaredMethod("outcome", Class.class);
      outcome.setAccessible(true);
      return (String) outcome.invoke(null, type);
    } catch (ReflectiveOperationException noAgent) {
      return null;
    }
  }

  private static boolean isWovenOnDisk(Class<?> type) {
    try (InputStream file =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      String bytes = file == null ? "" : new String(file.readAllBytes(), ISO_8859_1);
      return bytes.contains(IDS) && bytes.contains(FILL);
    } catch (IOException e) {
      return false;
    }
  }
}
