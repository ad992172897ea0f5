package io.github.snowflakeid;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.core.lang.Pair;
import cn.hutool.core.lang.Snowflake;
import com.baomidou.mybatisplus.core.toolkit.Sequence;
import com.fasterxml.uuid.Generators;
import com.fasterxml.uuid.impl.UUIDUtil;
import io.github.snowflakeid.Layout.Parts;
import io.hypersistence.tsid.TSID;
import java.time.Instant;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeIdStateParser;
import me.ahoo.cosid.snowflake.SnowflakeIdState;
import me.ahoo.cosid.snowflake.SnowflakeIdStateParser;
import org.junit.jupiter.api.Test;

/** Each peer's own jar reads our IDs, and we read its IDs, with the same result. */
class PeersTest {
  private static final int DATACENTER = 19;
  private static final int WORKER = 7;
  private static final int NODE = DATACENTER * 32 + WORKER;

  @Test
  void hutoolAgrees() {
    Snowflake peer = new Snowflake(WORKER, DATACENTER);
    assertAgreement(
        "hutool",
        peer::nextId,
        id ->
            new Parts(
                Instant.ofEpochMilli(peer.getGenerateDateTime(id)),
                peer.getDataCenterId(id) * 32 + peer.getWorkerId(id),
                id & 4095));
  }

  @Test
  void hutoolGivesTheSameBoundsForASpan() {
    Instant from = Instant.parse("2026-03-01T00:00:00Z");
    Instant to = Instant.parse("2026-03-01T23:59:59.999Z");
    Pair<Long, Long> bounds =
        new Snowflake(WORKER, DATACENTER)
            .getIdScopeByTimestamp(from.toEpochMilli(), to.toEpochMilli(), true);
    assertThat(Layout.of("hutool").lowestId(from)).isEqualTo(bounds.getKey());
    assertThat(Layout.of("hutool").highestId(to)).isEqualTo(bounds.getValue());
  }

  @Test
  void myBatisPlusAgrees() {
    assertAgreement(
        "mybatis-plus",
        new Sequence(WORKER, DATACENTER)::nextId,
        id -> new Parts(Instant.ofEpochMilli(Sequence.parseIdTimestamp(id)), NODE, id & 4095));
  }

  @Test
  void cosIdAgrees() {
    MillisecondSnowflakeId peer = new MillisecondSnowflakeId(NODE);
    SnowflakeIdStateParser parser = MillisecondSnowflakeIdStateParser.of(peer, UTC);
    assertAgreement(
        "cosid",
        peer::generate,
        id -> {
          SnowflakeIdState state = parser.parse(id);
          return new Parts(
              state.getTimestamp().toInstant(UTC), state.getMachineId(), state.getSequence());
        });
  }

  @Test
  void tsidAgrees() {
    TSID.Factory peer = TSID.Factory.newInstance1024(NODE);
    assertAgreement(
        "tsid",
        () -> peer.generate().toLong(),
        id -> new Parts(TSID.from(id).getInstant(), NODE, id & 4095));
  }

  @Test
  void javaUuidGeneratorAgrees() {
    Instant at = Instant.parse("2026-03-01T12:34:56.789Z");
    UUID theirs = Generators.timeBasedEpochGenerator().construct(at.toEpochMilli());
    assertThat(SnowflakeIds.instantOf(theirs)).isEqualTo(at);

    long before = System.currentTimeMillis();
    UUID ours = SnowflakeIds.nextUuid();
    assertThat(UUIDUtil.extractTimestamp(ours))
        .isEqualTo(SnowflakeIds.instantOf(ours).toEpochMilli())
        .isBetween(before, System.currentTimeMillis() + 1000);
  }

  private static void assertAgreement(String preset, LongSupplier peer, LongFunction<Parts> read) {
    try (IdGenerator ours = Generated.onNode(preset, NODE)) {
      Instant before = Instant.now().minusMillis(100);
      for (int i = 0; i < 200; i++) {
        for (long id : new long[] {peer.getAsLong(), ours.next()}) {
          Parts parts = ours.layout().decode(id);
          assertThat(parts).isEqualTo(read.apply(id));
          assertThat(parts.node()).isEqualTo(NODE);
          assertThat(parts.instant()).isBetween(before, Instant.now().plusSeconds(2));
        }
      }
    }
  }
}
