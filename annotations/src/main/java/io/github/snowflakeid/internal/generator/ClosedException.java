package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;

/** A call met a closed generator. Whoever can make another one tries again. */
final class ClosedException extends SnowflakeIdException {
  private static final long serialVersionUID = 1;

  ClosedException(String name) {
    super("Generator " + Text.show(name) + " is closed. Build a new one.");
  }
}
