package io.github.snowflakeid.mybatis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.ibatis.session.Configuration;
import org.junit.jupiter.api.Test;

/** Runs on the last MyBatis that is too old. */
final class UnsupportedVersionIT {
  @Test
  void theRefusalNamesTheVersionNeeded() {
    assertThatThrownBy(() -> MyBatisIds.register(new Configuration()))
        .hasMessageContaining("needs MyBatis 3.5.2 or later");
  }
}
