package io.github.snowflakeid.soak;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RunsTest {
  @Test
  void everyRepeatedIdIsCounted() {
    Runs runs = new Runs();
    runs.add(11, 20);
    runs.add(1, 10);
    assertThat(runs.duplicates()).isZero();
    runs.add(3, 4);
    runs.add(20, 25);
    assertThat(runs.duplicates()).isEqualTo(3);
    assertThat(runs.count()).isEqualTo(28);
  }
}
