package io.github.snowflakeid.cli;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.cli.Run.Result;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodeTest {
  private static final String ID = "1050118621198921728";
  private static final String UUID = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";
  private static final String JSON =
      "{\"id\":\"1050118621198921728\",\"instant\":\"2018-10-10T20:19:24.211Z\",\"node\":347,"
          + "\"sequence\":0,\"datacenter\":10,\"worker\":27}";

  private final Run run = new Run();

  @Test
  void peopleGetAnAlignedTable() {
    assertThat(run.command("decode", ID, UUID).lines())
        .containsExactly(
            "ID                                    INSTANT                   NODE  SEQUENCE  DATACENTER  WORKER",
            "1050118621198921728                   2018-10-10T20:19:24.211Z  347   0         10          27",
            "017f22e2-79b0-7cc3-98c4-dc0c0c07398f  2022-02-22T19:22:22Z      -     -         -           -");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Discord | 175928847299117063 | 2016-04-30T11:18:25.796Z","node":32,"sequence":7,"worker":1,"process":0}
          baidu   | 180363646902239241 | 2017-01-19T04:15:46Z","node":4,"sequence":9}
          cosid   | 295913926632165376 | 2022-03-20T05:36:17.924Z","node":5,"sequence":0}
          """)
  void aLayoutShowsItsOwnFields(String layout, String id, String rest) {
    assertThat(run.command("decode", "--json", "--layout", layout, id).lines())
        .containsExactly("{\"id\":\"" + id + "\",\"instant\":\"" + rest);
  }

  @ParameterizedTest
  @CsvSource({
    "Asia/Shanghai, 2018-10-11T04:19:24.211+08:00",
    "america/new york, 2018-10-10T16:19:24.211-04:00",
    "-05:00, 2018-10-10T15:19:24.211-05:00",
    "utc+5:30, 2018-10-11T01:49:24.211+05:30",
    "utc, 2018-10-10T20:19:24.211Z"
  })
  void zoneChangesHowTheInstantIsWritten(String zone, String instant) {
    assertThat(run.command("decode", "--zone", zone, ID).lines().get(1)).contains(instant);
  }

  @Test
  void aBadZoneOrLayoutIsReportedOnce() {
    assertThat(run.command("decode", "--zone", "CST", ID, ID).refusal()).contains("--zone is CST");
    assertThat(run.command("decode", "--layout", "x", ID, ID).refusal()).contains("layout is x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#\n#",
        "\uFEFF#\r\n\r\n  #\t\r\n",
        "#\r#\r",
        "#,#,",
        "\"#\"; '#'",
        "[\"#\", \"#\"]",
        "(#L, #n)",
        "| `#` | “#” |",
        "=\"#\"\n+00#",
        "#\u00a0\u200b#",
        "#，１０５０１１８６２１１９８９２１７２８",
        "\"1,050,118,621,198,921,728\"\n1 050 118 621 198 921 728",
        "1.050.118.621.198.921.728,1_050_118_621_198_921_728"
      })
  void pastedInputGivesTheSameAsCleanInput(String pattern) {
    String text = pattern.replace("#", ID);
    assertThat(run.input(text).line("decode --json").lines()).containsExactly(JSON, JSON);
    assertThat(run.command("decode", "--json", text).lines()).containsExactly(JSON, JSON);
  }

  @Test
  void aByteOrderMarkSaysHowToReadTheBytes() {
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      run.input(new ByteArrayInputStream(("\uFEFF" + ID + "\r\n").getBytes(charset)));
      assertThat(run.line("decode --json -").lines()).containsExactly(JSON);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "017F22E2-79B0-7CC3-98C4-DC0C0C07398F",
        "{" + UUID + "}",
        "urn:uuid:" + UUID,
        "0x017F22E279B07CC398C4DC0C0C07398F"
      })
  void aUuidDecodesInAnySpelling(String text) {
    assertThat(run.command("decode", "--json", "--layout=js53", text).lines())
        .containsExactly(
            "{\"id\":\""
                + UUID
                + "\",\"instant\":\"2022-02-22T19:22:22Z\",\"node\":null,\"sequence\":null}");
  }

  @Test
  void aUuidThatBeginsLikeScientificNotationIsStillAUuid() {
    assertThat(run.line("decode 0e123456-79b0-7cc3-98c4-dc0c0c07398f").lines()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.05012E+18                          | 1.05012E+18 is a floating-point number, so the ID has lost its digits
          1,05012E+18                          | has lost its digits
          1.050e18                             | has lost its digits
          1050118621198921728.0                | has lost its digits
          1,234                                | may be one number or several
          9223372036854775808                  | does not fit in 64 bits
          -5                                   | -5 is not an ID
          order_id                             | order_id is not an ID
          2018-10-10                           | is not an ID
          017f22e2-79b0-4cc3-98c4-dc0c0c07398f | not a version 7 UUID
          """)
  void aBadLineIsReportedByNumberAndTheRestGoesOn(String bad, String reason) {
    Result result = run.input(ID + "\r\n\r\n" + bad + "\r\n" + ID).line("decode --json");
    assertThat(result.out().lines()).containsExactly(JSON, JSON);
    assertThat(result.err()).hasLineCount(1).startsWith("snowflakeid: line 3: ").contains(reason);
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void aBadArgumentIsReportedByNumberWithNoControlCharacter() {
    Result result = run.command("decode", "--json", ID, "\033x", "-5");
    assertThat(result.out().lines()).containsExactly(JSON);
    assertThat(result.err()).contains("argument 2: \"\\u001bx\"", "argument 3: -5");
  }

  @Test
  void aLineOf64KibIsReadAndALongerOneIsRefused() {
    String full = ID + " ".repeat(Lines.MAX_BYTES - ID.length());
    Result result =
        run.input(String.join("\r\n", full, full + " ", "é".repeat(40_000), ID, "x", full + ID))
            .line("decode --json");
    assertThat(result.out().lines()).containsExactly(JSON, JSON);
    assertThat(result.err().lines().map(line -> line.substring(13, 33)))
        .containsExactly(
            "line 2: It is longer",
            "line 3: It is longer",
            "line 5: x is not an ",
            "line 6: It is longer");
  }

  @Test
  void aLongItemIsRefusedInOneShortLine() {
    assertThat(run.input("9".repeat(60_000)).line("decode").refusal()).hasSizeLessThan(150);
  }

  @Test
  void noInputGivesNoOutput() {
    assertThat(run.input("\n \n").line("decode").lines()).isEmpty();
  }

  @Test
  void aTableLongerThanABatchHasOneHeading() {
    List<String> lines = run.input((ID + "\n").repeat(5000)).line("decode").lines();
    assertThat(lines).hasSize(5001);
    assertThat(lines.stream().distinct()).hasSize(2);
  }

  @Test
  void segmentsAreNotGivenATime() {
    run.variable("SNOWFLAKEID_STRATEGY", "segment");
    assertThat(run.line("decode 42").refusal()).contains("hold no time");
    assertThat(run.line("decode --json --layout twitter " + ID).lines()).containsExactly(JSON);
  }
}
