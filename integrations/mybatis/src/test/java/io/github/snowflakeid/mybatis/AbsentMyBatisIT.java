package io.github.snowflakeid.mybatis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Runs without MyBatis, as many applications of the starter do. */
final class AbsentMyBatisIT {
  static final class Bean {}

  @Test
  void springBootStarts() {
    assertThat(ClassUtils.isPresent("org.apache.ibatis.session.SqlSession", null)).isFalse();
    try (ConfigurableApplicationContext context =
        new SpringApplicationBuilder(Bean.class).bannerMode(Banner.Mode.OFF).run()) {
      assertThat(context.getBean(Bean.class)).isNotNull();
    }
  }
}
