package io.github.snowflakeid.internal.entity;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.generator.Generators;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The start-up check behind {@code SnowflakeIds.verify}. */
public final class Verifier {
  private Verifier() {}

  public static void verify(Class<?>... entities) {
    if (entities.length == 0) {
      Generators.getDefault().verify();
    }
    List<Field> fields = new ArrayList<>();
    for (Class<?> entity : entities) {
      fields.addAll(annotatedFields(entity));
    }
    // Weaving comes first: a forgotten flag should not wait for a store's timeout.
    for (Field field : fields) {
      requireWoven(field);
    }
    for (Field field : fields) {
      if (field.getType() != UUID.class) {
        Generators.get(field.getAnnotation(SnowflakeId.class).value()).verify();
      }
    }
  }

  private static List<Field> annotatedFields(Class<?> entity) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> type = entity; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.isAnnotationPresent(SnowflakeId.class)) {
          fields.add(field);
        }
      }
    }
    if (fields.isEmpty()) {
      throw new SnowflakeIdException(
          entity.getName() + " has no @SnowflakeId field. Annotate one, or verify another class.");
    }
    return fields;
  }

  private static void requireWoven(Field field) {
    String outcome = WovenCheck.outcome(field.getDeclaringClass());
    if (outcome != null && !outcome.equals(WovenCheck.WOVEN)) {
      throw new SnowflakeIdException(outcome);
    }
    if (outcome == null && !field.getAnnotation(SnowflakeId.class).deferred()) {
      throw new SnowflakeIdException(
          field.getDeclaringClass().getName()
              + "."
              + field.getName()
              + " stays unset, since its class is not woven: add -javaagent:snowflakeid-agent.jar"
              + " to the java command, before -jar or the main class, or weave at build time. If"
              + " generated helpers assign your IDs, call SnowflakeIds.verify() with no class, or"
              + " mark the field deferred = true.");
    }
  }
}
