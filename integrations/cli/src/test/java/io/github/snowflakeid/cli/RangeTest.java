package io.github.snowflakeid.cli;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.cli.Times.Period;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RangeTest {
  private final Run run = new Run();

  @Test
  void oneDayRunsFromItsFirstIdToItsLast() {
    long lowest = (1539129600000L - 1288834974657L) << 22;
    long highest = lowest + (86_400_000L << 22) - 1;
    assertThat(run.line("range --json 2018-10-10 2018-10-10").lines())
        .containsExactly(
            "{\"from\":\"2018-10-10T00:00:00Z\",\"to\":\"2018-10-10T23:59:59.999Z\",\"lowest\":\""
                + lowest
                + "\",\"highest\":\""
                + highest
                + "\"}");
  }

  @Test
  void zoneMovesTheDay() {
    assertThat(run.line("range --zone Asia/Shanghai 2018-10-11 2018-10-11").lines())
        .isEqualTo(run.line("range --zone +8 2018-10-10T16:00Z 2018-10-11T15:59:59.999Z").lines())
        .hasSize(2);
  }

  @Test
  void aSpanThatIsBackwardOrOutsideTheLayoutIsRefused() {
    assertThat(run.line("range 2019-01-02 2019-01-01").refusal()).contains("Swap them");
    assertThat(run.line("range --layout js53 2019-01 2019-02").refusal())
        .contains("begins on 2026");
    assertThat(run.line("range 2019-01-01 10:00 2019-01-02").refusal()).contains("Put quotes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-14",
        " \"2026-3-14\",\r\n",
        "2026/03/14",
        "2026.03.14",
        "20260314",
        "14.03.2026",
        "14/3/2026",
        "03/14/2026",
        "14 March 2026",
        "14-MAR-2026",
        "Saturday, March 14th, 2026",
        "2026年3月14日"
      })
  void aDateInAnySpellingIsItsWholeDay(String text) {
    assertThat(Times.parse("TO", text, UTC))
        .isEqualTo(period("2026-03-14T00:00:00Z", "2026-03-14T23:59:59.999Z"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-02", "Feb 2024", "2024年2月", "02/2024"})
  void aMonthIsItsWholeMonth(String text) {
    assertThat(Times.parse("TO", text, UTC))
        .isEqualTo(period("2024-02-01T00:00:00Z", "2024-02-29T23:59:59.999Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2018-10-10T20:19:24.211Z                   | 20:19:24.211
          2018-10-10t20:19z                          | 20:19:00
          2018-10-10 22:19                           | 20:19:00
          2018-10-10 22:19:24,211                    | 20:19:24.211
          2018-10-10 20:19:24.211000+00              | 20:19:24.211
          2018-10-11 01:49:24 +0530                  | 20:19:24
          2018-10-10 15:19:24 GMT-5                  | 20:19:24
          2018-10-10 20:19:24 +0000 UTC              | 20:19:24
          2018-10-10T22:19:24+02:00[Europe/Paris]    | 20:19:24
          Wed Oct 10 20:19:24 +0000 2018             | 20:19:24
          Wed Oct 10 20:19:24 UTC 2018               | 20:19:24
          Wed, 10 Oct 2018 20:19:24 GMT              | 20:19:24
          [10/Oct/2018:20:19:24 +0000]               | 20:19:24
          October 10, 2018 at 10:19 PM               | 20:19:00
          10/10/2018 12:19 p.m.                      | 10:19:00
          1539202764                                 | 20:19:24
          1539202764211                              | 20:19:24.211
          """)
  void aTimeIsThatInstantAndItsOwnOffsetWins(String text, String inUtc) {
    String instant = "2018-10-10T" + inUtc + "Z";
    assertThat(Times.parse("TO", text, ZoneId.of("+02:00"))).isEqualTo(period(instant, instant));
  }

  @Test
  void theEndOfSummerTimeLosesNoHour() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    assertThat(Times.parse("TO", "2025-10-26", berlin))
        .isEqualTo(period("2025-10-25T22:00:00Z", "2025-10-26T22:59:59.999Z"));
    assertThat(Times.parse("TO", "2025-10-26 02:30", berlin))
        .isEqualTo(period("2025-10-26T00:30:00Z", "2025-10-26T01:30:00Z"));
  }

  @Test
  void wordsCountFromTheClock() {
    Instant before = Instant.now().minusMillis(1);
    Instant now = Times.parse("TO", "NOW", UTC).last();
    Period today = Times.parse("TO", "today", UTC);
    Period yesterday = Times.parse("TO", "Yesterday", UTC);
    Instant after = Instant.now();
    Duration day = Duration.ofDays(1);

    assertThat(now).isBetween(before, after);
    assertThat(today.first()).isBetween(before.minus(day), after);
    assertThat(yesterday.last()).isBetween(before.minus(day), after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/02/2026               | either order
          1.2.2026 10:00           | either order
          01/02/26                 | a real date
          2026-02-30               | a real date
          2026-03-01 25:00         | a real date
          2026-03-01 13:00 am      | a real date
          2026-03-01 10:00 CST     | several meanings
          2026-03-01 10            | a real date
          14:30                    | a real date
          2026                     | a real date
          March 14                 | a real date
          1050118621198921728      | a real date
          ''                       | a real date
          """)
  void anAmbiguousOrImpossibleTimeIsRefused(String text, String reason) {
    assertThatThrownBy(() -> Times.parse("TO", text, UTC))
        .hasMessageStartingWith("TO is ")
        .hasMessageContaining(reason);
  }

  private static Period period(String first, String last) {
    return new Period(Instant.parse(first), Instant.parse(last));
  }
}
