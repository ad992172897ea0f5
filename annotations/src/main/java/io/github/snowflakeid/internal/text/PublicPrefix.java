package io.github.snowflakeid.internal.text;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;

/** The rule for a public ID's prefix, which the processor shares. */
public final class PublicPrefix {
  private PublicPrefix() {}

  public static boolean isValid(String prefix) {
    return prefix.matches("(?!_)\\w{1,32}(?<!_)");
  }

  public static void require(String prefix) {
    if (!isValid(prefix)) {
      throw new SnowflakeIdException(
          "The prefix of a public ID is "
              + Text.show(prefix)
              + ". Use 1 to 32 ASCII letters, digits and inner underscores, such as ord: the"
              + " underscore before the token is added for you.");
    }
  }
}
