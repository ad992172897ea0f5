package io.github.snowflakeid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdTokens;
import io.github.snowflakeid.Layout;
import io.github.snowflakeid.cli.Run.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings, usage, {@code next} and {@code token}. */
class CommandsTest {
  private static final String KEY = "first-fixture-key-0123456789abcdef";

  private final Run run = new Run();

  @TempDir Path folder;

  @Test
  void nextPrintsRisingIdsAndNothingElse() {
    List<Long> ids =
        run.line("next -n 1,000 --node 7 --store file:" + folder).lines().stream()
            .map(Long::valueOf)
            .toList();
    assertThat(ids)
        .hasSize(1000)
        .isSorted()
        .doesNotHaveDuplicates()
        .allMatch(id -> Layout.of("twitter").decode(id).node() == 7);
  }

  @Test
  void nextCountsASegmentOnFromItsStore() {
    String next = "next --json --strategy segment --block 1 --generator a --store file:" + folder;
    assertThat(run.line(next).lines()).containsExactly("{\"id\":\"1\"}");
    assertThat(run.line(next).lines()).containsExactly("{\"id\":\"2\"}");
  }

  @Test
  void nextMakesUuids() {
    assertThat(run.line("next --uuid -n 3").lines())
        .hasSize(3)
        .isSorted()
        .allMatch(text -> UUID.fromString(text).version() == 7);
  }

  @Test
  void nextRefusesABadCountAndALayoutThatRanOut() {
    assertThat(run.line("next -n -1").refusal()).contains("-n is -1");
    assertThat(run.line("next --layout baidu-default").refusal()).contains("ran out on 2024-11-20");
  }

  @Test
  void anOptionWinsOverEveryPropertyAndAPropertyOverAVariable() {
    run.variable("SNOWFLAKEID_LAYOUT", "tsid");
    assertThat(epochOf("decode 0")).startsWith("2020");
    run.property("snowflakeid.layout", "discord");
    assertThat(epochOf("decode 0")).startsWith("2015");
    run.variable("SNOWFLAKEID_GENERATOR_WEB_LAYOUT", "js53");
    assertThat(epochOf("decode --generator web 0")).startsWith("2026");
    assertThat(epochOf("decode --generator web --layout cosid 0")).startsWith("2019");
    run.property("snowflakeid.generator.default.layout", "baidu");
    assertThat(epochOf("--layout sonyflake decode 0")).startsWith("2014");
    assertThat(epochOf("decode --epoch 2001-02-03 0")).startsWith("2001-02-03");
  }

  @Test
  void decodingIgnoresANodeThatTheLayoutLacks() {
    run.variable("SNOWFLAKEID_NODE", "900");
    assertThat(epochOf("decode --layout js53 0")).startsWith("2026");
  }

  @Test
  void aMisspeltOrEmptySettingIsPointedOut() {
    assertThat(run.line("status --store=").refusal()).contains("--store is \"\"");
    assertThat(run.variable("SNOWFLAKEID_LAYOT", "js53").line("decode 0").err())
        .contains("SNOWFLAKEID_LAYOUT");
    assertThat(run.property("snowflakeid.layot", "js53").line("decode 0").refusal())
        .contains("snowflakeid.layout");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status --password hunter2",
        "status --password=hunter2",
        "status -phunter2",
        "status jdbc:postgresql://db/ids?password=hunter2",
        "status --store-user --store-password=hunter2",
        "status --store jdbc:mysql://db/ids?password=hunter2",
        "status --store postgres://me:hunter2@db/ids",
        "token hunter2",
        "token encode --secret hunter2 1",
        "token decode --secret " + KEY + " hunter2"
      })
  void aRefusalShowsNoSecret(String line) {
    assertThat(run.line(line).refusal()).doesNotContain("hunter2").doesNotContain(KEY);
  }

  @Test
  void misuseEndsWithStatusTwoAndTheWayToHelp() {
    assertThat(run.command().status()).isEqualTo(2);
    assertThat(run.line("token").refusal()).endsWith("See: snowflakeid token -h");
    assertThat(run.line("decod").refusal()).contains("one of decode, next");
    assertThat(run.line("decode --layot x").refusal()).contains("--layot is not", "--layout");
    assertThat(run.line("decode -h").out())
        .contains("--layout", "--zone")
        .doesNotContain("--store");
  }

  @Test
  void tokensGoBothWaysAndMatchTheLibrarys() {
    run.variable("SNOWFLAKEID_SECRET", KEY);
    List<String> tokens = run.line("token encode 42 -1").lines();
    assertThat(tokens).containsExactly(IdTokens.of(KEY).encode(42), IdTokens.of(KEY).encode(-1));

    run.input("\uFEFF\"" + tokens.get(0) + "\",\r\n\r\n " + tokens.get(1) + "\r\n");
    assertThat(run.line("token decode").lines()).containsExactly("42", "-1");
    assertThat(run.line("token decode --json " + tokens.get(0)).lines())
        .containsExactly("{\"id\":\"42\",\"token\":\"" + tokens.get(0) + "\"}");
  }

  @Test
  void anAlteredTokenIsReportedByLineAndTheRestGoesOn() {
    run.variable("SNOWFLAKEID_SECRET", KEY);
    Result result =
        run.input("AeUxi-eAi283S2NEhS3X8lIB\nAeUxi-eAi283S2NEhS3X8LIB").line("token decode");
    assertThat(result.out().lines()).containsExactly("1");
    assertThat(result.err()).contains("line 1: The token does not open");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void smallIdsThatLookLikeOneNumberAreNotGuessedAt() {
    run.variable("SNOWFLAKEID_SECRET", KEY);
    assertThat(run.line("token encode 100,200,300,400,500").refusal()).contains("or several");
    assertThat(run.command("token", "encode", "100, 200, 3,4").lines()).hasSize(4);
  }

  @Test
  void aNewSecretIsRandomAndRotatesIn() {
    assertThat(run.line("token encode 1").refusal()).contains("SNOWFLAKEID_SECRET");
    String first = run.line("token secret").lines().get(0);
    String second = run.line("token secret --key-version 2").lines().get(0);

    assertThat(first).matches("1:[\\w-]{43}").doesNotEndWith(second.substring(2));
    assertThat(IdTokens.of(second + "," + first).decode(IdTokens.of(first).encode(7))).isEqualTo(7);
    assertThat(run.line("token secret --key-version 256").refusal()).contains("1 to 255");
  }

  private String epochOf(String line) {
    return run.line(line).lines().get(1).split(" +", -1)[1];
  }
}
