package io.github.snowflakeid.benchmarks;

import java.util.Arrays;
import java.util.Locale;

/** A Markdown table of results. */
final class Table {
  private final StringBuilder text = new StringBuilder();

  Table(String... headings) {
    row((Object[]) headings);
    row(Arrays.stream(headings).map(heading -> "---").toArray());
  }

  Table row(Object... cells) {
    for (Object cell : cells) {
      text.append("| ").append(cell instanceof Double number ? format(number) : cell).append(' ');
    }
    text.append("|\n");
    return this;
  }

  /** About three significant digits. */
  static String format(double number) {
    double size = Math.abs(number);
    return String.format(Locale.ROOT, size >= 100 ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f", number);
  }

  static String times(double ratio) {
    return format(ratio) + "×";
  }

  static double median(double... values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  @Override
  public String toString() {
    return text + "\n";
  }
}
