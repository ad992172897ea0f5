package io.github.snowflakeid.mybatis;

import io.github.snowflakeid.SnowflakeIdException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.type.TypeHandlerRegistry;
import org.jspecify.annotations.Nullable;

/** What differs between versions of MyBatis, which has no call that tells its version. */
final class MyBatisVersion {
  private static final @Nullable Method HAS_VALUE = find(ParameterMapping.class, "hasValue");
  private static final @Nullable Method GET_VALUE = find(ParameterMapping.class, "getValue");
  private static final @Nullable Method HAS_HANDLER =
      find(TypeHandlerRegistry.class, "hasTypeHandler", Type.class);

  private MyBatisVersion() {}

  /** Since 3.5.2 a plugin needs only its one method. */
  static void requireSupported() {
    if (Arrays.stream(Interceptor.class.getMethods()).noneMatch(Method::isDefault)) {
      throw new SnowflakeIdException(
          "snowflakeid-mybatis needs MyBatis 3.5.2 or later, but this one is older. Upgrade it.");
    }
  }

  /** MyBatis 3.6 reads a placeholder's value while it renders dynamic SQL, and 3.5 afterwards. */
  static boolean holdsValue(ParameterMapping mapping) {
    return HAS_VALUE != null && Boolean.TRUE.equals(call(HAS_VALUE, mapping));
  }

  static @Nullable Object heldValue(ParameterMapping mapping) {
    return GET_VALUE == null ? null : call(GET_VALUE, mapping);
  }

  static boolean hasTypeHandler(TypeHandlerRegistry handlers, Class<?> type) {
    return HAS_HANDLER == null
        ? handlers.hasTypeHandler(type)
        : Boolean.TRUE.equals(call(HAS_HANDLER, handlers, type));
  }

  private static @Nullable Method find(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return owner.getMethod(name, parameters);
    } catch (NoSuchMethodException newInVersion36) {
      return null;
    }
  }

  private static @Nullable Object call(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
