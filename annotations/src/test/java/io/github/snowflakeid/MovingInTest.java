package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.core.lang.Snowflake;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The recipes of docs/moving-in.md that need no server. The command line's module has the rest. */
class MovingInTest {
  @TempDir Path store;

  @Test
  void hutoolInTheLowerDatacentersRunsBesideTheUpperNodes() {
    assertSideBySide("hutool", "512-1023", new Snowflake(31, 15)::nextId);
  }

  @Test
  void myBatisPlusInTheLowerDatacentersRunsBesideTheUpperNodes() {
    DefaultIdentifierGenerator old = new DefaultIdentifierGenerator(31, 15);
    assertSideBySide("mybatis-plus", "512-1023", () -> old.nextId(this));
  }

  /** Worker 511, by the formula in the source of Leaf. */
  @Test
  void leafWorkersRunBesideTheUpperNodes() {
    assertSideBySide(
        "leaf",
        "512-1023",
        () -> ((System.currentTimeMillis() - 1288834974657L) << 22) | (511 << 12));
  }

  /** By the formula in the source of UidGenerator, whose workers count up with each start. */
  @Test
  void uidGeneratorWorkersRunBesideTheTopNodes() {
    assertSideBySide(
        "baidu",
        "2000000-2097151",
        () -> ((System.currentTimeMillis() / 1000 - 1474300800L) << 34) | (1_999_999L << 13));
  }

  @Test
  void aStartAheadOfTheClockKeepsClearOfOldInstancesOnAnyNodeAndHoldsTimestampsThere() {
    Instant rolloutEnd = Instant.now().plus(Duration.ofHours(1));
    long start = Layout.of("twitter").highestId(rolloutEnd);
    Snowflake old = new Snowflake(7, 0);
    try (IdGenerator ours = builder().node(7).start(start).build()) {
      for (int i = 0; i < 1000; i++) {
        long id = ours.next();
        assertThat(old.nextId()).isLessThan(start);
        assertThat(id).isGreaterThan(start);
        assertThat(ours.layout().decode(id).instant())
            .isBetween(rolloutEnd, rolloutEnd.plusSeconds(1));
      }
      assertThat(ours.statistics().lead()).isGreaterThan(Duration.ofMinutes(50));
    }
  }

  @Test
  void aStartInThePastLeavesTimestampsTrue() {
    Instant before = Instant.now().minusMillis(1);
    try (IdGenerator ours = builder().start(1050118621198921728L).build()) {
      assertThat(ours.layout().decode(ours.next()).instant())
          .isBetween(before, Instant.now().plusSeconds(2));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2017-01-01, 671911555733913600, 2031-01-29",
    "2020-01-01, 3922617683253657600, 2055-08-21",
    "2023-01-01, 7176292492168396800, 2080-03-20"
  })
  void aFreshEpochStaysBelowUidGeneratorsDefaultUntilTheDayThatItsLowestIdDecodesTo(
      String firstDay, long lowestOld, String meeting) {
    assertThat(Layout.of("baidu-default").lowestId(Instant.parse(firstDay + "T00:00:00Z")))
        .isEqualTo(lowestOld);
    try (IdGenerator ours = builder().set("epoch", "2026-01-01").build()) {
      Instant meets = ours.layout().decode(lowestOld).instant();
      assertThat(meets.toString()).startsWith(meeting);
      assertThat(ours.layout().highestId(meets.minusMillis(1))).isLessThan(lowestOld);
      assertThat(ours.next() < lowestOld).isEqualTo(Instant.now().isBefore(meets));
    }
  }

  @Test
  void js53NeverMeetsUidGeneratorsDefault() {
    assertThat(Layout.of("js53").highestId(Instant.MAX))
        .isLessThan(Layout.of("baidu-default").lowestId(Instant.parse("2016-05-23T00:00:00Z")));
  }

  private IdGenerator.Builder builder() {
    return IdGenerator.builder().store("file:" + store);
  }

  /** Counting duplicates passes by luck, so the two sides must share no node. */
  private void assertSideBySide(String layout, String nodes, LongSupplier old) {
    long lastOldBefore = old.getAsLong();
    Set<Long> oldNodes = new HashSet<>();
    try (IdGenerator ours = builder().layout(layout).set("node", nodes).build()) {
      Set<Long> newNodes = new HashSet<>();
      for (int i = 0; i < 2000; i++) {
        long id = ours.next();
        assertThat(id).isGreaterThan(lastOldBefore);
        newNodes.add(ours.layout().decode(id).node());
        oldNodes.add(ours.layout().decode(old.getAsLong()).node());
      }
      long lowestNew = Long.parseLong(nodes.substring(0, nodes.indexOf('-')));
      assertThat(oldNodes).containsExactly(lowestNew - 1);
      assertThat(newNodes).allMatch(node -> node >= lowestNew);
    }
  }
}
