package io.github.snowflakeid.tests.boot;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Starts applications, and closes them after the test. The class path holds every framework, so
 * each application names the auto-configurations that it has, by the simple names of both Spring
 * Boots.
 */
final class Apps implements AfterEachCallback {
  static final String NOTHING = "";
  static final String JDBC = "DataSource DataSourceTransactionManager JdbcTemplate Transaction ";
  static final String JPA = JDBC + "HibernateJpa ";
  static final String MONGODB = "Mongo MongoData DataMongo ";
  static final String REACTIVE_MONGODB = "MongoReactive MongoReactiveData DataMongoReactive ";
  static final String ACTUATOR = "HealthContributor Metrics SimpleMetricsExport ";

  @EnableAutoConfiguration
  static final class Base {}

  private final Deque<ConfigurableApplicationContext> started = new ArrayDeque<>();

  SpringApplicationBuilder with(String features, Class<?>... sources) {
    List<String> wanted =
        Stream.of(features.split(" ")).map(name -> "." + name + "AutoConfiguration").toList();
    String excluded =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(name -> !name.startsWith("io.github.snowflakeid."))
            .filter(name -> wanted.stream().noneMatch(name::endsWith))
            .collect(joining(","));
    return new SpringApplicationBuilder(Base.class)
        .sources(sources)
        .bannerMode(Banner.Mode.OFF)
        .registerShutdownHook(false)
        .initializers(started::push)
        .properties("logging.level.root=warn", "spring.autoconfigure.exclude=" + excluded);
  }

  /** The node of an ID in the default layout. */
  static long nodeOf(long id) {
    return id >> 12 & 1023;
  }

  @Override
  public void afterEach(ExtensionContext test) {
    started.forEach(ConfigurableApplicationContext::close);
  }
}
