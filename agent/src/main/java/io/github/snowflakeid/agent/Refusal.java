package io.github.snowflakeid.agent;

/** Says why a class cannot be woven, naming its field. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String reason;

  Refusal(String reason) {
    super(reason);
    this.reason = reason;
  }
}
