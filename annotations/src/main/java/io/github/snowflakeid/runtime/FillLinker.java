package io.github.snowflakeid.runtime;

import static java.lang.invoke.MethodType.methodType;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.entity.IdSource;
import io.github.snowflakeid.internal.entity.Suspension;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import org.jspecify.annotations.Nullable;

/**
 * Links the {@code invokedynamic} with which a woven constructor fills a typed or formatted ID. The
 * type and the format are examined once, and the JIT compiler takes them for constants.
 */
public final class FillLinker {
  private FillLinker() {}

  /**
   * Returns a call that does for one field what {@link Ids#fill} does, or throws why it cannot.
   *
   * @param type takes the value, and optionally what the field holds; returns the field's type
   */
  public static CallSite link(
      Lookup entity, String name, MethodType type, String field, String generator, String format)
      throws ReflectiveOperationException {
    String label = entity.lookupClass().getName() + "." + field;
    MethodHandle fill;
    try {
      IdSource source =
          IdSource.of(label, type.returnType(), generator, format, member -> open(entity, member));
      fill = bind("fill", IdSource.class, source);
    } catch (SnowflakeIdException e) {
      // Thrown from here, it would reach the application inside a BootstrapMethodError.
      fill = bind("refuse", SnowflakeIdException.class, e);
    }
    if (type.parameterCount() == 1) {
      fill = MethodHandles.insertArguments(fill, 1, (Object) null);
    }
    return new ConstantCallSite(fill.asType(type));
  }

  private static <T> MethodHandle bind(String method, Class<T> type, T first)
      throws ReflectiveOperationException {
    MethodType signature = methodType(Object.class, type, Object.class, Object.class);
    return MethodHandles.lookup().findStatic(FillLinker.class, method, signature).bindTo(first);
  }

  /** Asks as the entity's class if it must, since a module may always reflect on itself. */
  private static boolean open(Lookup entity, AccessibleObject member) {
    try {
      return member.trySetAccessible()
          || (boolean) entity.bind(member, "trySetAccessible", methodType(boolean.class)).invoke();
    } catch (Error e) {
      throw e;
    } catch (Throwable refused) {
      return false;
    }
  }

  @SuppressWarnings("unused") // Called through a handle.
  private static @Nullable Object fill(
      IdSource source, @Nullable Object value, @Nullable Object present) {
    return source.type().isSet(value) || Suspension.isActive() ? value : source.orNext(present);
  }

  @SuppressWarnings({"unused", "DoNotCallSuggester"}) // Called through a handle.
  private static Object refuse(SnowflakeIdException fault, Object value, Object present) {
    throw new SnowflakeIdException(String.valueOf(fault.getMessage()));
  }
}
