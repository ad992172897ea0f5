package io.github.snowflakeid.runtime;

import io.github.snowflakeid.internal.Generators;
import io.github.snowflakeid.internal.Suspension;
import io.github.snowflakeid.internal.Uuids;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What woven constructors, generated helpers and the ORM integrations call. Applications use {@link
 * io.github.snowflakeid.SnowflakeIds}.
 *
 * <p>Each method takes a field's value and its generator's name, and returns a set value as it is.
 * For an unset one {@code orNext} returns a new ID. So does {@code fill}, which constructors call,
 * except inside {@code SnowflakeIds.without}.
 */
@SuppressWarnings("exports") // JSpecify need not be on a user's module path.
public final class Ids {
  private Ids() {}

  public static long fill(long value, String generator) {
    return Suspension.isActive() ? value : orNext(value, generator);
  }

  public static @Nullable Long fill(@Nullable Long value, String generator) {
    return Suspension.isActive() ? value : orNext(value, generator);
  }

  public static @Nullable String fill(@Nullable String value, String generator) {
    return Suspension.isActive() ? value : orNext(value, generator);
  }

  public static @Nullable UUID fill(@Nullable UUID value, String generator) {
    return Suspension.isActive() ? value : orNext(value, generator);
  }

  public static long orNext(long value, String generator) {
    return value != 0 ? value : next(generator);
  }

  public static Long orNext(@Nullable Long value, String generator) {
    return value != null && value != 0 ? value : Long.valueOf(next(generator));
  }

  public static String orNext(@Nullable String value, String generator) {
    return value != null && !value.isEmpty() ? value : Long.toString(next(generator));
  }

  public static UUID orNext(@Nullable UUID value, String generator) {
    return value != null ? value : Uuids.SHARED.next();
  }

  private static long next(String generator) {
    return Generators.get(generator).next();
  }
}
