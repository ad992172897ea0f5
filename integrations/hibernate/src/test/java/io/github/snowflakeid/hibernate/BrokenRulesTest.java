package io.github.snowflakeid.hibernate;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import org.junit.jupiter.api.Test;

final class BrokenRulesTest {
  @Entity(name = "Doubled")
  static class Doubled {
    @Id @GeneratedValue @SnowflakeId Long id;
  }

  @Test
  void generatedValueOnTheSameFieldIsRefusedAtStart() {
    assertThatThrownBy(() -> new Database(Doubled.class))
        .hasMessageContaining("Doubled.id has both @SnowflakeId and @GeneratedValue");
  }

  @Entity(name = "Constant")
  static class Constant {
    @Id long id;

    @SnowflakeId(deferred = true)
    final long number = 0;
  }

  @Test
  void aConstantFieldIsRefusedAtStart() {
    assertThatThrownBy(() -> new Database(Constant.class))
        .hasMessageContaining("Constant.number is ");
  }
}
