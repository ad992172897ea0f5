package io.github.snowflakeid.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

final class SpringSettingsTest {
  /** A bean that draws an ID as it is made. */
  static final class Early {
    final long id = SnowflakeIds.generator("early").next();
  }

  @TempDir Path folder;
  private Map<String, Object> variables = Map.of();

  @AfterEach
  void reset() throws IOException {
    start("");
    System.clearProperty("snowflakeid.node");
  }

  @Test
  void applicationPropertiesApplyBeforeTheFirstBean() throws IOException {
    assertThat(
            start(
                    "snowflakeid.generator.early.strategy=segment\r\nsnowflakeid.generator.early.start=${first}\r\nfirst=500\r\nsnowflakeid.generator.early.store=memory")
                .id)
        .isEqualTo(500);
  }

  @Test
  void springsOrderOfSourcesHolds() throws IOException {
    start("snowflakeid.node=1");
    assertThat(node()).isEqualTo(1);
    variables = Map.of("SNOWFLAKEID_NODE", "2");
    start("snowflakeid.node=1");
    assertThat(node()).isEqualTo(2);
    start("");
    System.setProperty("snowflakeid.node", "3");
    start("snowflakeid.node=1");
    assertThat(System.getProperty("snowflakeid.node")).isEqualTo("3");
    start("snowflakeid.node=1", "--snowflakeid.node=4");
    assertThat(node()).isEqualTo(4);
  }

  @Test
  void springsOtherSpellingsAreTheSameKey() throws IOException {
    start("snowflakeid.maxLead=2s\nSnowflakeId.NODE=9");
    assertThat(System.getProperty("snowflakeid.max-lead")).isEqualTo("2s");
    assertThat(node()).isEqualTo(9);
    variables = Map.of("SNOWFLAKEID_MAX_LEAD", "3s");
    start("snowflakeid.max_lead=2s");
    assertThat(System.getProperty("snowflakeid.max-lead")).isEqualTo("3s");
  }

  @Test
  void anUnknownKeyStopsTheStart() {
    assertThatThrownBy(() -> start("snowflakeid.nod=1"))
        .hasMessageContaining("snowflakeid.nod")
        .hasMessageContaining("snowflakeid.node");
  }

  @Test
  void aGeneratorThatWasUsedBeforeTheStartTakesTheNewSettings() throws IOException {
    SnowflakeIds.next();
    start("snowflakeid.node=77");
    assertThat(node()).isEqualTo(77);
  }

  @Test
  void unchangedSettingsAndInstalledGeneratorsAreLeftAlone() throws IOException {
    IdGenerator installed = IdGenerator.builder().store("memory").node(5).build();
    SnowflakeIds.install("installed", installed);
    start("snowflakeid.node=6");
    IdGenerator configured = SnowflakeIds.generator();
    start("snowflakeid.node=6");
    assertThat(SnowflakeIds.generator()).isSameAs(configured);
    assertThat(installed.next()).isPositive();
  }

  private static long node() {
    SnowflakeIds.next();
    return SnowflakeIds.generator().statistics().node().orElseThrow();
  }

  private Early start(String properties, String... arguments) throws IOException {
    Path file = Files.writeString(folder.resolve("application.properties"), properties);
    StandardEnvironment environment = new StandardEnvironment();
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
    try (var context =
        new SpringApplicationBuilder(Early.class)
            .environment(environment)
            .bannerMode(Banner.Mode.OFF)
            .properties("spring.config.location=" + file.toUri(), "logging.level.root=off")
            .run(arguments)) {
      return context.getBean(Early.class);
    }
  }
}
