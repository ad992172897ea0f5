package io.github.snowflakeid.internal.entity;

import io.github.snowflakeid.SnowflakeId;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a class is woven, and touches no store. Weaving changes only method bodies,
 * which reflection cannot see, so the evidence is the agent's own record or the class file.
 */
@SuppressWarnings("exports") // JSpecify need not be on a user's module path.
public final class WovenCheck {
  private static final String AGENT = "io.github.snowflakeid.agent.Transformer";
  private static final String RUNTIME = SnowflakeId.class.getPackageName() + ".runtime.";

  /** The agent's answer for a class that it wove. Any other is its reason for refusing one. */
  private static final String WOVEN = "";

  private WovenCheck() {}

  /**
   * Returns why a class's constructors leave a field unset that is not deferred, and the way out;
   * or null if they do not.
   *
   * @throws io.github.snowflakeid.SnowflakeIdException if a field breaks a rule
   */
  public static @Nullable String fault(Class<?> entity) {
    for (IdField field : IdField.allOf(entity)) {
      Class<?> owner = field.field().getDeclaringClass();
      String outcome = askAgents(owner);
      if (outcome != null && !outcome.equals(WOVEN)) {
        return outcome;
      }
      if (outcome == null && !field.deferred() && !isWovenOnDisk(owner)) {
        return field
            + " stays unset, since its class is not woven: add -javaagent:snowflakeid-agent.jar"
            + " to the java command, before -jar or the main class, or weave at build time with"
            + " snowflakeid-javac. If generated helpers assign your IDs, mark the field"
            + " deferred = true.";
      }
    }
    return null;
  }

  private static @Nullable String askAgents(Class<?> type) {
    String outcome = askAgent(ClassLoader.getSystemClassLoader(), type);
    if (outcome == null) {
      // An agent that was attached lives wherever the application's libraries do.
      outcome = askAgent(type.getClassLoader(), type);
    }
    return outcome != null
        ? outcome
        : askAgent(Thread.currentThread().getContextClassLoader(), type);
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
    ClassFile file = ClassFile.of(type);
    return file.calls(RUNTIME + "Ids", "fill") || file.calls(RUNTIME + "FillLinker", "link");
  }
}
