package io.github.snowflakeid.internal.text;

import io.github.snowflakeid.internal.base.Text;
import java.time.ZonedDateTime;

/** A piece of a pattern that stands before or after the ID: literal text or a date. */
interface Part {
  String render(ZonedDateTime time);

  int minWidth();

  int maxWidth();

  /** Whether this part can render the text. */
  boolean matches(String text);

  /** What a reader expects here, for a refusal. */
  String expectation();

  record Literal(String text) implements Part {
    @Override
    public String render(ZonedDateTime time) {
      return text;
    }

    @Override
    public int minWidth() {
      return text.length();
    }

    @Override
    public int maxWidth() {
      return text.length();
    }

    @Override
    public boolean matches(String other) {
      return text.equals(other);
    }

    @Override
    public String expectation() {
      return "exactly " + Text.show(text);
    }
  }
}
