package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.Layout.Parts;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
  private static final Layout TWITTER = Layout.of("twitter");

  @ParameterizedTest
  @CsvSource({
    "twitter, 1050118621198921728, 2018-10-10T20:19:24.211Z, 347, 0",
    "discord, 175928847299117063, 2016-04-30T11:18:25.796Z, 32, 7",
    "baidu, 180363646902239241, 2017-01-19T04:15:46Z, 4, 9",
    "cosid, 295913926632165376, 2022-03-20T05:36:17.924Z, 5, 0"
  })
  void publishedIdsDecodeAsPublished(String name, long id, Instant at, long node, long sequence) {
    assertThat(Layout.of(name).decode(id)).isEqualTo(new Parts(at, node, sequence));
  }

  @Test
  void theExampleOfRfc9562Decodes() {
    assertThat(SnowflakeIds.instantOf(UUID.fromString("017F22E2-79B0-7CC3-98C4-DC0C0C07398F")))
        .isEqualTo("2022-02-22T19:22:22Z");
  }

  @Test
  void sonyflakeKeepsItsSequenceAboveItsMachine() {
    assertThat(Layout.of("sonyflake").decode((150L << 24) | (3 << 16) | 0xABCD))
        .isEqualTo(new Parts(Instant.parse("2014-09-01T00:00:01.500Z"), 0xABCD, 3));
  }

  /** Stores keep marks under these texts. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          twitter       | time:41,node:10,sequence:12,epoch:1288834974657,tick:1    | 2080-07-10
          discord       | time:41,node:10,sequence:12,epoch:1420070400000,tick:1    | 2084-09-06
          baidu         | time:29,node:21,sequence:13,epoch:1474300800000,tick:1000 | 2033-09-24
          baidu-default | time:28,node:22,sequence:13,epoch:1463673600000,tick:1000 | 2024-11-20
          cosid         | time:41,node:10,sequence:12,epoch:1577203200000,tick:1    | 2089-08-30
          tsid          | time:41,node:10,sequence:12,epoch:1577836800000,tick:1    | 2089-09-06
          sonyflake     | time:39,sequence:8,node:16,epoch:1409529600000,tick:10    | 2188-11-16
          js53          | time:37,node:6,sequence:10,epoch:1767225600000,tick:10    | 2069-07-21
          """)
  void presetsKeepTheirMeaningAndEnd(String name, String meaning, String lastDay) {
    Layout layout = Layout.of(name);
    assertThat(layout).hasToString(meaning);
    assertThat(layout.decode(layout.highestId(Instant.MAX)).instant().toString())
        .startsWith(lastDay);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"hutool", "leaf", " MyBatis-Plus\r\n", "Time: 41, node :10, SEQUENCE:12 "})
  void otherSpellingsAreTheSameLayout(String text) {
    assertThat(Layout.of(text)).isEqualTo(TWITTER).hasSameHashCodeAs(TWITTER);
  }

  @Test
  void epochAndTickArePartOfTheMeaning() {
    Layout fields = Layout.of("time:39,sequence:8,node:16");
    assertThat(fields).isNotEqualTo(Layout.of("sonyflake"));
    assertThat(
            fields.withEpoch(Instant.parse("2014-09-01T00:00:00Z")).withTick(Duration.ofMillis(10)))
        .isEqualTo(Layout.of("sonyflake"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "twitter",
        "discord",
        "cosid",
        "tsid",
        "sonyflake",
        "js53",
        "baidu",
        "time:43,node:0,sequence:20"
      })
  void generatedIdsRiseAndDecodeToTheirNodeAndTime(String name) {
    long node = Layout.of(name).decode(Layout.of(name).highestId(Instant.MAX)).node();
    try (IdGenerator generator = Generated.onNode(name, node)) {
      Instant before = Instant.now();
      long[] ids = LongStream.generate(generator::next).limit(300).toArray();
      Layout layout = generator.layout();

      assertThat(layout).isEqualTo(Layout.of(name));
      assertThat(ids).isSorted().doesNotHaveDuplicates();
      for (long id : ids) {
        assertThat(layout.decode(id).node()).isEqualTo(node);
        assertThat(id)
            .isBetween(layout.lowestId(before), layout.highestId(Instant.now().plusSeconds(2)));
      }
    }
  }

  @Test
  void js53StaysExactInJavaScript() {
    assertThat(Layout.of("js53").highestId(Instant.MAX)).isEqualTo((1L << 53) - 1);
    assertThatThrownBy(() -> Layout.of("js53").decode(1L << 53))
        .hasMessageContaining("run from 0 to 9007199254740991");
  }

  @Test
  void uidGeneratorsDefaultDecodesButDoesNotGenerate() {
    assertThat(Layout.of("baidu-default").decode(Long.MAX_VALUE))
        .isEqualTo(new Parts(Instant.parse("2024-11-20T13:24:15Z"), (1 << 22) - 1, 8191));
    assertThatThrownBy(() -> Generated.onNode("baidu-default", 1))
        .hasMessageContainingAll("ran out on 2024-11-20", "below the lowest");
  }

  @Test
  void inAnyLayoutTheBoundsOfAnInstantHoldExactlyTheIdsOfItsTick() {
    Random random = new Random(6);
    for (int i = 0; i < 1000; i++) {
      int time = 1 + random.nextInt(61);
      int sequence = 1 + random.nextInt(63 - time);
      int node = random.nextInt(64 - time - sequence);
      String low =
          random.nextBoolean()
              ? ",node:" + node + ",sequence:" + sequence
              : ",sequence:" + sequence + ",node:" + node;
      Duration tick = Duration.ofMillis(1 + random.nextInt(2000));
      Layout layout = Layout.of("time:" + time + low).withTick(tick);
      long id = random.nextLong(layout.highestId(Instant.MAX));
      Instant start = layout.decode(id).instant();
      Instant within = start.plusNanos(random.nextLong(tick.toNanos()));
      long lowest = layout.lowestId(within);
      long highest = layout.highestId(within);

      assertThat(id).as("%s", layout).isBetween(lowest, highest);
      assertThat(layout.decode(lowest)).isEqualTo(new Parts(start, 0, 0));
      assertThat(layout.decode(highest))
          .isEqualTo(new Parts(start, (1L << node) - 1, (1L << sequence) - 1));
    }
  }

  @Test
  void aSpanThatOverlapsTheLayoutIsCutToItAndOneOutsideIsRefused() {
    assertThat(TWITTER.lowestId(Instant.MIN)).isZero();
    assertThat(TWITTER.highestId(Instant.MAX)).isEqualTo(Long.MAX_VALUE);
    assertThatThrownBy(() -> TWITTER.highestId(Instant.EPOCH))
        .hasMessageContaining("begins on 2010-11-04T01:42:54.657Z");
    assertThatThrownBy(() -> TWITTER.lowestId(Instant.MAX)).hasMessageContaining("ends on 2080");
  }

  @Test
  void aNegativeNumberIsNoId() {
    assertThatThrownBy(() -> TWITTER.decode(-1)).hasMessageContaining("-1 is not an ID");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          twiter                                    | must be a preset
          ''                                        | must be a preset
          node:10,time:41,sequence:12               | time first
          time:41,node:10                           | three fields
          time:41,node:-1,sequence:12               | three fields
          time:41,node:10,sequence:0                | three fields
          time:41,sequence:10,sequence:12           | three fields
          time:42,node:10,sequence:12               | 63 bits, not 64
          time:4294967337,node:10,sequence:12       | 63 bits
          """)
  void badLayoutsAreRefused(String text, String reason) {
    assertThatThrownBy(() -> Layout.of(text))
        .isInstanceOf(SnowflakeIdException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void anEpochOrTickThatIsNoWholeMillisecondIsRefused() {
    assertThatThrownBy(() -> TWITTER.withEpoch(Instant.EPOCH.plusNanos(1)))
        .hasMessageContaining("whole millisecond");
    assertThatThrownBy(() -> TWITTER.withEpoch(Instant.EPOCH.minusSeconds(1)))
        .hasMessageContaining("1970 to 9999");
    assertThatThrownBy(() -> TWITTER.withTick(Duration.ZERO)).hasMessageContaining("from 1ms");
  }
}
