package io.github.snowflakeid.internal.entity;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.generator.Generators;

/** The start-up check behind {@code SnowflakeIds.verify}. */
public final class Verifier {
  private Verifier() {}

  public static void verify(Class<?>... entities) {
    if (entities.length == 0) {
      Generators.current().verify("");
    }
    // Weaving comes first: a forgotten flag should not wait for a store's timeout.
    for (Class<?> entity : entities) {
      if (IdField.allOf(entity).isEmpty()) {
        throw new SnowflakeIdException(
            entity.getName()
                + " has no @SnowflakeId field. Annotate one, or verify another class.");
      }
      IdField.allOf(entity).forEach(IdField::requireReachableType);
      String fault = WovenCheck.fault(entity);
      if (fault != null) {
        throw new SnowflakeIdException(fault);
      }
    }
    for (Class<?> entity : entities) {
      IdField.allOf(entity).forEach(field -> field.source().verify());
    }
  }
}
