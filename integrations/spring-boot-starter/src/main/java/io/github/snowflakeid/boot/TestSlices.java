package io.github.snowflakeid.boot;

import io.github.snowflakeid.boot.data.SpringDataAutoConfiguration;
import io.github.snowflakeid.boot.web.WebAutoConfiguration;
import java.util.List;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/**
 * Brings the starter into every test slice. A slice turns auto-configuration off, but entities get
 * their IDs in any of them, and the slices' own lists have other names in each Spring Boot.
 */
final class TestSlices implements ContextCustomizerFactory {
  @Override
  public ContextCustomizer createContextCustomizer(
      Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
    return new Customizer();
  }

  /** A record, since contexts are cached by the equality of their customizers. */
  private record Customizer() implements ContextCustomizer {
    @Override
    public void customizeContext(
        ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
      if (context.getBeanFactory() instanceof BeanDefinitionRegistry definitions) {
        definitions.registerBeanDefinition(
            "snowflakeid.slice", new RootBeanDefinition(Imports.class));
      }
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty(
      name = EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY,
      havingValue = "false")
  @ImportAutoConfiguration({
    SnowflakeIdAutoConfiguration.class,
    SpringDataAutoConfiguration.class,
    WebAutoConfiguration.class
  })
  static final class Imports {}
}
