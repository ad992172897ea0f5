package io.github.snowflakeid.cli;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import java.io.IOException;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the items in arguments or standard input, amid the punctuation that comes with them. */
final class Pasted {
  /** Turns an item into a row, or throws {@link SnowflakeIdException} to refuse it. */
  interface Handler {
    void accept(String item) throws IOException;
  }

  private static final String BETWEEN = "\\s\\p{Cf},;|\"'`‘’“”、()\\[\\]{}";

  // These two hold separators, and their pieces would pass for small IDs.
  private static final String GROUPED =
      "[+-]?\\d{1,3}(?:(?:[,.'’_]\\d{3}){1,20}|(?: \\d{3}){2,20})(?:[.,]0{1,2})?(?![\\w.-])";
  private static final String SCIENTIFIC = "[+-]?\\d(?:[.,]\\d+)?[eE][+-]?\\d+(?![\\w-])";

  /** A spreadsheet writes ="123" to keep a number's digits. */
  private static final Pattern ITEM =
      Pattern.compile(GROUPED + "|" + SCIENTIFIC + "|(?!=\")[^" + BETWEEN + "]++");

  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern NUMBER = Pattern.compile("([+-]?\\d+)[lLn]?");
  private static final Pattern IN_GROUPS = Pattern.compile(GROUPED);
  private static final Pattern FLOATING =
      Pattern.compile("[+-]?\\d++(?:(?:[.,]\\d++)?[eE][+-]?\\d++|\\.\\d++)");

  private final Terminal terminal;
  private final Rows rows;
  private final Handler handler;

  private final boolean wholeLines;

  private Pasted(Terminal terminal, Rows rows, boolean wholeLines, Handler handler) {
    this.wholeLines = wholeLines;
    this.terminal = terminal;
    this.rows = rows;
    this.handler = handler;
  }

  /** Handles each item, and reports those that are refused. No argument, or -, is the input. */
  static void forEach(List<String> arguments, Terminal terminal, Rows rows, Handler handler)
      throws IOException {
    forEach(arguments, terminal, rows, false, handler);
  }

  /** For items that may hold separators themselves, each whole line or argument is one. */
  static void forEach(
      List<String> arguments, Terminal terminal, Rows rows, boolean wholeLines, Handler handler)
      throws IOException {
    Pasted pasted = new Pasted(terminal, rows, wholeLines, handler);
    List<String> sources = arguments.isEmpty() ? List.of("-") : arguments;
    for (int i = 0; i < sources.size(); i++) {
      if (sources.get(i).equals("-")) {
        pasted.readInput();
      } else {
        pasted.read(sources.get(i), "argument ", i + 1);
      }
    }
    rows.flush();
  }

  /**
   * Reads a 64-bit decimal number.
   *
   * @param neverSmall whether 1,050,118,621,198 can only be one number rather than five
   */
  static long number(String item, boolean neverSmall) {
    Matcher plain = NUMBER.matcher(item);
    if (plain.matches()) {
      try {
        return Long.parseLong(plain.group(1));
      } catch (NumberFormatException e) {
        throw refuse(item, "does not fit in 64 bits: the highest ID is " + Long.MAX_VALUE + ".");
      }
    }
    if (FLOATING.matcher(item).matches()) {
      throw refuse(
          item,
          "is a floating-point number, so the ID has lost its digits. Export it again as text.");
    }
    if (IN_GROUPS.matcher(item).matches()) {
      if (neverSmall && item.matches("\\d+(\\D\\d{3}){4,}")) {
        return number(item.replaceAll("\\D", ""), true);
      }
      throw refuse(
          item, "may be one number or several. Remove the separators, or put one ID on each line.");
    }
    throw refuse(item, "is not an ID. Give only decimal numbers, with no heading or other column.");
  }

  /** Removes the thousands separators from a value that can only be one number. */
  static String withoutGroups(String text) {
    return text.strip().replaceAll("(?<=\\d)[,_' ](?=\\d{3}(?!\\d))", "");
  }

  private static SnowflakeIdException refuse(String item, String reason) {
    return new SnowflakeIdException(
        Text.show(item.length() > 40 ? item.substring(0, 24) + "..." : item) + " " + reason);
  }

  private void readInput() throws IOException {
    Lines lines = new Lines(terminal.in, rows);
    long number = 1;
    for (String line = lines.next(); line != null; line = lines.next(), number++) {
      if (lines.tooLong()) {
        terminal.fail("line " + number + ": It is longer than 64 KiB. Put one item on each line.");
      } else {
        read(line, "line ", number);
      }
    }
  }

  private void read(String text, String place, long number) throws IOException {
    if (wholeLines) {
      if (!text.isBlank()) {
        handle(text.strip(), place, number);
      }
      return;
    }
    // Large inputs are nearly all bare numbers, for which the search below is the main cost.
    if (DIGITS.matcher(text).matches()) {
      handle(text, place, number);
      return;
    }
    // Compatibility forms cover no-break spaces and the full-width digits of East Asian input.
    Matcher items = ITEM.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC));
    while (items.find()) {
      handle(items.group(), place, number);
    }
  }

  private void handle(String item, String place, long number) throws IOException {
    try {
      handler.accept(item);
    } catch (SnowflakeIdException e) {
      terminal.fail(place + number + ": " + e.getMessage());
    }
  }
}
