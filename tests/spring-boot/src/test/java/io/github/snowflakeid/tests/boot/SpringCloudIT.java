package io.github.snowflakeid.tests.boot;

import static io.github.snowflakeid.tests.boot.Apps.JDBC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.ConfigurableApplicationContext;

final class SpringCloudIT {
  private static final String SEGMENTS = "snowflakeid.strategy=segment\n";

  /** A bean of the contexts that fetch configuration, standing for a request at that moment. */
  static final class Meanwhile {
    static volatile Runnable request = () -> {};

    Meanwhile() {
      request.run();
    }
  }

  @RegisterExtension final Apps apps = new Apps();
  @TempDir Path folder;
  private Path file;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefreshAppliesWhatHasChangedAndLeavesTheRest(boolean bootstrap) throws IOException {
    ConfigurableApplicationContext context = start(bootstrap);
    IdGenerator injected = context.getBean(IdGenerator.class);
    assertThat(SnowflakeIds.next()).isEqualTo(1);
    context.getBean(ContextRefresher.class).refresh();
    assertThat(SnowflakeIds.next()).isEqualTo(2);

    configure(SEGMENTS + "snowflakeid.start=5000000");
    context.getBean(ContextRefresher.class).refresh();
    assertThat(injected.next()).isEqualTo(5_000_000);
    assertThat(SnowflakeIds.next()).isEqualTo(5_000_001);
  }

  @Test
  void theContextsThatFetchConfigurationNeverServe() throws IOException {
    ConfigurableApplicationContext context = start(true);
    configure(SEGMENTS + "snowflakeid.start=5000000");
    List<Long> drawn = new ArrayList<>();
    Meanwhile.request = () -> drawn.add(SnowflakeIds.next());
    try {
      context.getBean(ContextRefresher.class).refresh();
    } finally {
      Meanwhile.request = () -> {};
    }
    assertThat(drawn).containsExactly(1L);
  }

  @Test
  void aRefreshWithABadValueFailsAndIdsGoOn() throws IOException {
    ConfigurableApplicationContext context = start(false);
    configure(SEGMENTS + "snowflakeid.start=soon");
    assertThatThrownBy(context.getBean(ContextRefresher.class)::refresh)
        .hasMessageContaining("snowflakeid.start");
    assertThat(SnowflakeIds.next()).isEqualTo(1);
  }

  private ConfigurableApplicationContext start(boolean bootstrap) throws IOException {
    file = folder.resolve(bootstrap ? "bootstrap.properties" : "application.properties");
    configure(SEGMENTS);
    return apps.with(JDBC + "Refresh")
        .run(
            "--spring.cloud.bootstrap.enabled=" + bootstrap,
            "--spring.cloud.bootstrap.sources=" + Meanwhile.class.getName(),
            "--spring.config.additional-location=" + folder.toUri());
  }

  private void configure(String properties) throws IOException {
    Files.writeString(file, properties);
  }
}
