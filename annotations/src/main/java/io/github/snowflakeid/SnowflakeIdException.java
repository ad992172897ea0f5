package io.github.snowflakeid;

/** Says why no ID was issued, and what to change. Its messages and causes hold no secret. */
public class SnowflakeIdException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SnowflakeIdException(String message) {
    super(message);
  }

  public SnowflakeIdException(String message, Throwable cause) {
    super(message, cause);
  }
}
