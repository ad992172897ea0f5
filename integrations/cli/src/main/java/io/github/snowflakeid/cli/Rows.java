package io.github.snowflakeid.cli;

import java.io.Flushable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes results as a table or as JSON Lines. A table is aligned a batch at a time. */
final class Rows implements Flushable {
  private static final int BATCH = 4096;

  private final Terminal terminal;
  private final boolean json;
  private final String[] names;
  private final int[] widths;
  private final List<String[]> batch = new ArrayList<>();
  private final StringBuilder line = new StringBuilder();
  private int onlyColumn = -1;
  private boolean headed;

  /** Takes the columns' names as JSON spells them. */
  Rows(Terminal terminal, boolean json, String... names) {
    this.terminal = terminal;
    this.json = json;
    this.names = names;
    widths = new int[names.length];
  }

  /** Has people see just one column with no heading, which a shell can capture. */
  Rows bare(String name) {
    onlyColumn = Arrays.asList(names).indexOf(name);
    return this;
  }

  /** Adds a row of strings, numbers, booleans and nulls. IDs are strings: JSON readers round. */
  void add(@Nullable Object... values) throws IOException {
    if (json) {
      terminal.print(toJson(values));
    } else if (onlyColumn >= 0) {
      terminal.print(String.valueOf(values[onlyColumn]));
    } else {
      if (!headed) {
        headed = true;
        queue(Arrays.stream(names).map(Rows::heading).toArray());
      }
      queue(values);
    }
  }

  @Override
  public void flush() throws IOException {
    for (String[] cells : batch) {
      line.setLength(0);
      for (int i = 0; i < cells.length - 1; i++) {
        line.append(cells[i]).append(" ".repeat(widths[i] - cells[i].length() + 2));
      }
      terminal.print(line.append(cells[cells.length - 1]));
    }
    batch.clear();
    terminal.out().flush();
  }

  private void queue(@Nullable Object[] values) throws IOException {
    String[] cells = new String[names.length];
    for (int i = 0; i < cells.length; i++) {
      Object value = values[i];
      cells[i] =
          value instanceof Boolean flag
              ? (flag ? "yes" : "no")
              : value == null ? "-" : value.toString();
      widths[i] = Math.max(widths[i], cells[i].length());
    }
    batch.add(cells);
    if (batch.size() == BATCH) {
      flush();
    }
  }

  private static String heading(String name) {
    return name.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT);
  }

  private StringBuilder toJson(@Nullable Object[] values) {
    line.setLength(0);
    for (int i = 0; i < names.length; i++) {
      line.append(i == 0 ? "{\"" : ",\"").append(names[i]).append("\":");
      if (values[i] instanceof String text) {
        quote(text);
      } else {
        line.append(values[i]);
      }
    }
    return line.append('}');
  }

  private void quote(String text) {
    line.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        line.append(String.format("\\u%04x", (int) c));
      } else {
        line.append(c);
      }
    }
    line.append('"');
  }
}
