package io.github.snowflakeid.internal.entity;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether woven constructors on this thread leave their fields unset. */
@SuppressWarnings("exports") // JSpecify need not be on a user's module path.
public final class Suspension {
  // A JDK type as the value keeps a pooled thread from holding on to this class loader.
  private static final ThreadLocal<@Nullable Boolean> ACTIVE = new ThreadLocal<>();

  // Spares constructors the thread-local until it is first needed. A thread sees its own write,
  // and no other write matters to it.
  private static boolean everUsed;

  /** What {@link #call} runs. */
  public interface Action<T extends @Nullable Object, E extends Exception> {
    T run() throws E;
  }

  private Suspension() {}

  public static boolean isActive() {
    return everUsed && ACTIVE.get() != null;
  }

  public static <T extends @Nullable Object> T during(Supplier<T> action) {
    return call(action::get);
  }

  /** As {@link #during}, for an action with a checked exception. */
  public static <T extends @Nullable Object, E extends Exception> T call(Action<T, E> action)
      throws E {
    if (!everUsed) {
      everUsed = true;
    }
    Boolean before = ACTIVE.get();
    ACTIVE.set(true);
    try {
      return action.run();
    } finally {
      ACTIVE.set(before);
    }
  }
}
