package io.github.snowflakeid.store;

import io.github.snowflakeid.SnowflakeIdException;

/** A store's call failed. Either way the generator tries again later. */
public final class StoreException extends SnowflakeIdException {
  private static final long serialVersionUID = 1;

  private final boolean refusal;

  private StoreException(String message, boolean refusal) {
    super(message);
    this.refusal = refusal;
  }

  /** The store is out of reach, or a write's outcome is unknown: waiting may help. */
  public static StoreException unavailable(String message) {
    return new StoreException(message, false);
  }

  /** Someone has to change something, such as a password, so callers are told at once. */
  public static StoreException refused(String message) {
    return new StoreException(message, true);
  }

  /** The refusal of {@link Store#add} for a counter that would pass {@code Long.MAX_VALUE}. */
  public static StoreException exhausted(String name) {
    return refused(
        "The counter of generator \""
            + name
            + "\" is exhausted: its next block would pass "
            + Long.MAX_VALUE
            + ". Move its IDs to a wider type, such as UUID.");
  }

  /** Whether this came from {@link #refused}. */
  public boolean isRefusal() {
    return refusal;
  }
}
