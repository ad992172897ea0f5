package io.github.snowflakeid.boot.data;

import io.github.snowflakeid.SnowflakeIdException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.data.repository.Repository;
import org.springframework.data.util.Version;
import org.springframework.util.ReflectionUtils;

/**
 * Reaches the fields of Spring Data that have no accessor. It writes no final field. All of it is
 * first used at start-up, so a version that differs stops the application before it saves anything.
 */
final class Internals {
  private static final String LOWEST_VERSION = "3.5";

  private Internals() {}

  static void requireSupportedVersion() {
    String version = version();
    if (version != null && Version.parse(version).isLessThan(Version.parse(LOWEST_VERSION))) {
      throw unsupported("it is too old");
    }
  }

  /** Returns what an object, or the target of a proxy, holds in its fields. */
  static List<Object> values(Object owner) {
    Object target = AopProxyUtils.getSingletonTarget(owner);
    if (target != null) {
      return values(target);
    }
    List<Object> values = new ArrayList<>();
    ReflectionUtils.doWithFields(
        owner.getClass(),
        field -> values.add(field.get(owner)),
        field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible());
    values.removeIf(Objects::isNull);
    return values;
  }

  /** Returns the first of an object's {@link #values} that has a type. */
  static <T> @Nullable T find(Object owner, Class<T> type) {
    return values(owner).stream().filter(type::isInstance).map(type::cast).findFirst().orElse(null);
  }

  static <T> T require(Object owner, Class<T> type) {
    T found = find(owner, type);
    if (found == null) {
      throw unsupported(owner.getClass().getName() + " holds no " + type.getSimpleName());
    }
    return found;
  }

  static Object read(Object owner, String name) {
    return Objects.requireNonNull(ReflectionUtils.getField(field(owner, name), owner));
  }

  static void write(Object owner, String name, Object value) {
    ReflectionUtils.setField(field(owner, name), owner, value);
  }

  private static Field field(Object owner, String name) {
    Field field = ReflectionUtils.findField(owner.getClass(), name);
    if (field == null || !field.trySetAccessible()) {
      throw unsupported(owner.getClass().getName() + "." + name + " is out of reach");
    }
    return field;
  }

  static SnowflakeIdException unsupported(String reason) {
    return new SnowflakeIdException(
        "The snowflakeid starter cannot work with Spring Data "
            + Objects.requireNonNullElse(version(), "of this version")
            + ": "
            + reason
            + ". Use Spring Data "
            + LOWEST_VERSION
            + " or 4, which Spring Boot 3.5 and 4 bring.");
  }

  private static @Nullable String version() {
    return Repository.class.getPackage().getImplementationVersion();
  }
}
