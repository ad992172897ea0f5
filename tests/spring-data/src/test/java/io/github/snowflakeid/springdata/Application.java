package io.github.snowflakeid.springdata;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Starts Spring Boot with the starter, as if only one module of Spring Data were present. */
@EnableAutoConfiguration
final class Application {
  /**
   * Starts an application.
   *
   * @param others matches the auto-configurations of the other modules
   */
  static ConfigurableApplicationContext start(
      Database database, String others, Path marks, Class<?>... configurations) {
    List<String> excluded =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(name -> name.matches("(?i)org.springframework.*(" + others + ").*"))
            .toList();
    Map<String, Object> properties = new HashMap<>(database.properties());
    properties.put("spring.autoconfigure.exclude", String.join(",", excluded));
    return new SpringApplicationBuilder(configurations)
        .sources(Application.class)
        .properties(properties)
        .properties("snowflakeid.store=" + marks.toUri())
        .initializers(
            (GenericApplicationContext context) ->
                context.getBeanFactory().registerSingleton("database", database))
        .run();
  }
}
