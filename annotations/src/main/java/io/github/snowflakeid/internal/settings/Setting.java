package io.github.snowflakeid.internal.settings;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;

/**
 * One value as the user wrote it, trimmed.
 *
 * @param label the property or variable that it came from
 */
public record Setting(String label, String text, Source source) {
  private static final long DAY_MILLIS = 86_400_000;

  /** A value that was given directly, as an argument or an option. */
  public Setting(String label, String text) {
    this(label, text, Source.OWN_PROPERTY);
  }

  /** Returns the refusal "LABEL is VALUE, but ...". Not for values that may hold a secret. */
  public SnowflakeIdException invalid(String reasonAndWayOut) {
    return new SnowflakeIdException(label + " is " + Text.show(text) + ", but " + reasonAndWayOut);
  }

  public String word() {
    return text.toLowerCase(Locale.ROOT);
  }

  public long number(long min, long max) {
    long number = Text.number(text);
    if (number < min || number > max) {
      throw invalid("it must be a decimal number from " + min + " to " + max + ".");
    }
    return number;
  }

  /** Reads a duration of whole milliseconds, from {@code min} to one day. */
  public long millis(long min) {
    long millis;
    try {
      millis = word().startsWith("p") ? isoMillis() : plainMillis();
    } catch (DateTimeException | ArithmeticException e) {
      millis = -1;
    }
    if (millis < min || millis > DAY_MILLIS) {
      throw invalid(
          "it must be a duration from "
              + min
              + "ms to 24h in whole milliseconds, with its unit: 500ms, 30s, 5m, 1h or PT30S.");
    }
    return millis;
  }

  private long isoMillis() {
    Duration duration = Duration.parse(text);
    return duration.toNanos() % 1_000_000 == 0 ? duration.toMillis() : -1;
  }

  private long plainMillis() {
    int unitAt = 0;
    while (unitAt < text.length() && Character.isDigit(text.charAt(unitAt))) {
      unitAt++;
    }
    long amount = Text.number(text.substring(0, unitAt));
    return switch (word().substring(unitAt).strip()) {
      case "ms" -> amount;
      case "s" -> Math.multiplyExact(amount, 1000);
      case "m", "min" -> Math.multiplyExact(amount, 60_000);
      case "h" -> Math.multiplyExact(amount, 3_600_000);
      case "" -> amount == 0 ? 0 : -1;
      default -> -1;
    };
  }

  public boolean flag() {
    if (!word().equals("true") && !word().equals("false")) {
      throw invalid("it must be true or false.");
    }
    return word().equals("true");
  }

  public ZoneId zone() {
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(text.replace(' ', '_')::equalsIgnoreCase)
              .findAny()
              .orElse(text.toUpperCase(Locale.ROOT).replaceFirst("([+-])(\\d:)", "$10$2")));
    } catch (DateTimeException e) {
      throw invalid("it must be a region (Asia/Shanghai), an offset (+08:00) or UTC.");
    }
  }

  /** Reads an instant with its offset, a date in UTC, or Unix milliseconds. */
  public Instant instant() {
    long millis = Text.number(text);
    // 2024, 20240101 and Unix seconds would all be milliseconds of 1970, which nobody means.
    if (millis == 0 || millis >= 10_000_000_000L) {
      return Instant.ofEpochMilli(millis);
    }
    try {
      return text.indexOf(':') < 0
          ? LocalDate.parse(text.replace('/', '-')).atStartOfDay(ZoneOffset.UTC).toInstant()
          : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeException e) {
      throw invalid(
          "it must be a date (2026-01-01, in UTC), an instant with its zone (2026-01-01T00:00:00Z)"
              + " or Unix milliseconds, not seconds (1767225600000).");
    }
  }
}
