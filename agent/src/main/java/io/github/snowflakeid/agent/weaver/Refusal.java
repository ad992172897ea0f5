package io.github.snowflakeid.agent.weaver;

/** Says why a class cannot be woven, and the way out. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String field;
  private final String reason;

  Refusal(AnnotatedField field, String reason) {
    super(reason);
    this.field = field.name;
    this.reason = reason;
  }

  /** Returns the simple name of the first field that the reason names. */
  public String field() {
    return field;
  }

  @Override
  public String getMessage() {
    return reason;
  }
}
