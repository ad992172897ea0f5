package io.github.snowflakeid.internal;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIdException;
import java.lang.reflect.Field;
import java.util.UUID;

/** The start-up check behind {@code SnowflakeIds.verify}. */
public final class Verifier {
  private Verifier() {}

  public static void verify(Class<?>... entities) {
    if (entities.length == 0) {
      Generators.getDefault().verify();
    }
    for (Class<?> entity : entities) {
      boolean annotated = false;
      for (Class<?> type = entity; type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          SnowflakeId annotation = field.getAnnotation(SnowflakeId.class);
          annotated |= annotation != null;
          if (annotation != null && field.getType() != UUID.class) {
            Generators.get(annotation.value()).verify();
          }
        }
      }
      if (!annotated) {
        throw new SnowflakeIdException(
            entity.getName()
                + " has no @SnowflakeId field. Annotate one, or verify another class.");
      }
    }
  }
}
