package io.github.snowflakeid.spring;

import io.github.snowflakeid.SnowflakeIds;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts applications, and closes them after the test. */
final class Contexts implements AfterEachCallback {
  static final class Empty {}

  private final Deque<ConfigurableApplicationContext> started = new ArrayDeque<>();

  SpringApplicationBuilder builder(Class<?> source, String... properties) {
    return new SpringApplicationBuilder(source)
        .bannerMode(Banner.Mode.OFF)
        .registerShutdownHook(false)
        .initializers(started::push)
        .properties("logging.level.root=off")
        .properties(properties);
  }

  ConfigurableApplicationContext start(String... properties) {
    return builder(Empty.class, properties).run();
  }

  /** The node of an ID such as a constructor draws now. */
  static long node() {
    return SnowflakeIds.next() >> 12 & 1023;
  }

  @Override
  public void afterEach(ExtensionContext test) {
    started.forEach(ConfigurableApplicationContext::close);
    // A context that no test runner started stays in charge until the next one.
    start().close();
  }
}
