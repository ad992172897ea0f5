package io.github.snowflakeid.internal.generator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.store.StoreProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Equal generators that one process builds, together or in turn. */
class SharedNodeTest extends GeneratorFixture {
  private final StoreProvider provider = settings -> store;

  private Generator build(String node) {
    generator = platform.generator("", provider, node);
    return generator;
  }

  @ParameterizedTest
  @CsvSource({"node=1,true", "node=1,false", "node=auto,true"})
  void generatorForEachRequestStampsTrueTimeAndGoesOnRising(String node, boolean closed) {
    for (int i = 0; i < 2000; i++) {
      build(node);
      assertThat(nextLead()).isBetween(0L, 2L);
      if (closed) {
        generator.close();
      }
      platform.pass(i % 10 == 0 ? 1 : 0);
    }
    assertThat(store.readAll(TWITTER)).hasSize(1);
    assertThat(platform.log).isEmpty();
  }

  @Test
  void closingOneShareLeavesTheOtherWorking() {
    Generator first = build("node=1");
    Generator second = build("node=1");
    next();
    first.close();
    assertThatThrownBy(first::next).hasMessageContaining("is closed");
    assertThat(first.statistics().reserve()).isZero();
    next();
    assertThat(store.closes).isZero();
    second.close();
    assertThat(store.closes).isOne();
  }

  @Test
  void whatAClosedGeneratorLeftIsNotUsedOnceACloneOfTheProcessHasClaimedIt() {
    build("node=1");
    warmUp();
    generator.close();
    long mark = store.read(TWITTER, "1");
    store.compareAndSet(TWITTER, "1", mark, mark + 1);
    build("node=1");
    assertThat(nextParts().instant().toEpochMilli()).isGreaterThan(mark);
  }

  @Test
  void whatAClosedGeneratorLeftIsNotUsedOnAStoreThatDoesNotKnowIt() {
    build("node=1");
    warmUp();
    generator.close();
    long mark = store.read(TWITTER, "1");
    store.data = FaultyStore.empty();
    build("node=1");
    assertThat(nextParts().instant().toEpochMilli()).isGreaterThanOrEqualTo(mark);
  }
}
