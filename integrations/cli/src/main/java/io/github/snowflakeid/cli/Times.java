package io.github.snowflakeid.cli;

import io.github.snowflakeid.internal.settings.Setting;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a time as people type it, or as logs and databases print it. */
final class Times {
  /** The first and last instants that a text can mean: a date means its whole day. */
  record Period(Instant first, Instant last) {}

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?:(?<=\\d)t|(?<!\\d))(?<h>\\d{1,2}):(?<m>\\d\\d)(?::(?<s>\\d\\d)(?:[.,](?<f>\\d{1,9}))?)?"
              + "(?!\\d)\\s*(?:(?<half>[ap])\\.?m\\b\\.?)?\\s*(?<utc>z\\b|utc|gmt)?\\s*"
              + "(?:(?<sign>[+-])(?<oh>\\d{1,2}):?(?<om>\\d\\d)?(?:\\[.*]| utc)?)?");
  private static final Pattern FILLER =
      Pattern.compile(
          "\\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of)\\b|(?<=\\d)(?:st|nd|rd|th)\\b|[年月日]");
  private static final Pattern WORD = Pattern.compile("\\d+|[^\\d\\s,./:-]+");

  private final Setting given;
  private final ZoneId zone;
  private final Instant now = Instant.ofEpochMilli(System.currentTimeMillis());

  private Times(Setting given, ZoneId zone) {
    this.given = given;
    this.zone = zone;
  }

  /** The label names the text in a refusal. The zone serves unless the text has an offset. */
  static Period parse(String label, String text, ZoneId zone) {
    Times times = new Times(new Setting(label, text.strip()), zone);
    try {
      return times.read(
          Normalizer.normalize(text, Normalizer.Form.NFKC)
              .toLowerCase(Locale.ROOT)
              .replaceAll("^[\\s\\p{Cf}\"'‘“\\[]+|[\\s\\p{Cf}\"'’”,;]+$", "")
              .replaceFirst("^([^\\[]*)]$", "$1"));
    } catch (DateTimeException | NumberFormatException e) {
      throw times.given.invalid(
          "it must be a real date or time such as 2026-03-01, \"2026-03-01 14:30\" or"
              + " 2026-03-01T14:30:00+08:00, Unix seconds or milliseconds, or now. Write a zone as"
              + " an offset or with --zone, since names such as CST have several meanings.");
    }
  }

  private Period read(String text) {
    if (text.equals("now")) {
      return new Period(now, now);
    }
    if (text.matches("\\d{10}|\\d{13}")) {
      Instant at = Instant.ofEpochMilli(Long.parseLong(text) * (text.length() == 10 ? 1000 : 1));
      return new Period(at, at);
    }
    Matcher clock = CLOCK.matcher(text);
    if (clock.find()) {
      LocalDate day = date(words(clock.replaceFirst(" ")));
      clock.find(0);
      ZonedDateTime at = ZonedDateTime.of(day, timeOfDay(clock), zone(clock));
      // An hour that the end of summer time repeats counts in both of its meanings.
      return new Period(at.toInstant(), at.withLaterOffsetAtOverlap().toInstant());
    }
    List<String> words = words(text);
    boolean wholeMonth = words.size() == 2;
    if (wholeMonth) {
      int yearAt = isYear(words.get(0)) ? 0 : 1;
      words = List.of(words.get(yearAt), words.get(1 - yearAt), "1");
    }
    LocalDate day = date(words);
    LocalDate after = wholeMonth ? day.plusMonths(1) : day.plusDays(1);
    return new Period(
        day.atStartOfDay(zone).toInstant(), after.atStartOfDay(zone).toInstant().minusMillis(1));
  }

  private static List<String> words(String text) {
    String spaced =
        FILLER
            .matcher(text)
            .replaceAll(" ")
            .replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)\\s*$", "$1 $2 $3");
    return WORD.matcher(spaced).results().map(MatchResult::group).toList();
  }

  private LocalDate date(List<String> words) {
    if (words.equals(List.of("today")) || words.equals(List.of("yesterday"))) {
      return LocalDate.ofInstant(now, zone).minusDays(words.contains("today") ? 0 : 1);
    }
    if (words.size() != 3 || !(isYear(words.get(0)) || isYear(words.get(2)))) {
      throw new DateTimeException("Not a year, a month and a day");
    }
    boolean yearFirst = isYear(words.get(0));
    int year = Integer.parseInt(words.get(yearFirst ? 0 : 2));
    String a = words.get(yearFirst ? 1 : 0);
    String b = words.get(yearFirst ? 2 : 1);
    boolean monthFirst = yearFirst || isMonthFirst(a, b);
    return LocalDate.of(year, month(monthFirst ? a : b), Integer.parseInt(monthFirst ? b : a));
  }

  private boolean isMonthFirst(String a, String b) {
    if (isName(a) || isName(b)) {
      return isName(a);
    }
    int first = Integer.parseInt(a);
    int second = Integer.parseInt(b);
    if (first != second && first <= 12 && second <= 12) {
      throw given.invalid(
          "its day and month could be in either order. Write it as YEAR-MONTH-DAY.");
    }
    return first <= 12;
  }

  private static Month month(String word) {
    for (Month month : Month.values()) {
      if (word.length() >= 3 && month.name().startsWith(word.toUpperCase(Locale.ROOT))) {
        return month;
      }
    }
    return Month.of(Integer.parseInt(word));
  }

  private static LocalTime timeOfDay(Matcher clock) {
    int hour = number(clock, "h");
    String half = clock.group("half");
    if (half != null) {
      if (hour > 12) {
        throw new DateTimeException("Not an hour of a 12-hour clock");
      }
      hour = hour % 12 + (half.equals("p") ? 12 : 0);
    }
    String fraction = clock.group("f");
    int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
    return LocalTime.of(hour, number(clock, "m"), number(clock, "s"), nanos);
  }

  private ZoneId zone(Matcher clock) {
    if (clock.group("sign") == null) {
      return clock.group("utc") == null ? zone : ZoneOffset.UTC;
    }
    int sign = clock.group("sign").equals("-") ? -1 : 1;
    return ZoneOffset.ofHoursMinutes(sign * number(clock, "oh"), sign * number(clock, "om"));
  }

  private static int number(Matcher clock, String group) {
    return clock.group(group) == null ? 0 : Integer.parseInt(clock.group(group));
  }

  private static boolean isYear(String word) {
    return word.matches("\\d{4}");
  }

  private static boolean isName(String word) {
    return !Character.isDigit(word.charAt(0));
  }
}
