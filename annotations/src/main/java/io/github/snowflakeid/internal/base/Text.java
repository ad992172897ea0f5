package io.github.snowflakeid.internal.base;

import io.github.snowflakeid.SnowflakeIdException;

/** Rules for text that users supply. */
public final class Text {
  private static final int MAX_NAME = 128;

  private Text() {}

  /** Returns a generator's or namespace's name without the white space around it. */
  public static String name(String label, String text) {
    String name = text.strip();
    int length = name.codePointCount(0, name.length());
    if (length == 0 || length > MAX_NAME) {
      throw new SnowflakeIdException(
          label + " is " + show(name) + ", with " + length + " characters. Use 1 to 128.");
    }
    for (int i = 0; i < name.length(); i += Character.charCount(name.codePointAt(i))) {
      int type = Character.getType(name.codePointAt(i));
      if (type == Character.CONTROL || type == Character.SURROGATE) {
        throw new SnowflakeIdException(
            label + " is " + show(name) + ", with an unprintable character. Remove it.");
      }
    }
    return name;
  }

  /** Returns text fit for one line of a message: quoted unless it is one plain word, and short. */
  public static String show(String text) {
    StringBuilder shown = new StringBuilder();
    boolean plain = !text.isEmpty();
    for (int i = 0; i < Math.min(text.length(), 300); i++) {
      char c = text.charAt(i);
      plain &= c > ' ' && c <= '~';
      if (Character.isISOControl(c)) {
        shown.append(String.format("\\u%04x", (int) c));
      } else {
        shown.append(c);
      }
    }
    shown.append(text.length() > 300 ? "..." : "");
    return plain ? shown.toString() : "\"" + shown + "\"";
  }

  /** Returns a decimal number with no sign, or -1 for other text and for one past a long. */
  public static long number(String text) {
    String digits = text.strip();
    try {
      return digits.startsWith("-") ? -1 : Long.parseLong(digits);
    } catch (NumberFormatException e) {
      return -1;
    }
  }

  /** Returns the number of insertions, deletions and replacements that turn a into b. */
  public static int distance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (a.charAt(i) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
