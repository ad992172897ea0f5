package io.github.snowflakeid.internal.settings;

/** Where a value comes from. An earlier constant wins over a later one. */
public enum Source {
  /** {@code snowflakeid.generator.NAME.KEY}, or a call of the builder. */
  OWN_PROPERTY,
  OWN_VARIABLE,
  /** {@code snowflakeid.KEY}. */
  PROPERTY,
  VARIABLE;

  public boolean isOwn() {
    return outranks(PROPERTY);
  }

  public boolean outranks(Source other) {
    return compareTo(other) < 0;
  }

  /** What this source of the default generator is to a generator that inherits from it. */
  Source inherited() {
    return this == OWN_PROPERTY ? PROPERTY : VARIABLE;
  }
}
