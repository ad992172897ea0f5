package io.github.snowflakeid.boot;

import static io.github.snowflakeid.boot.SnowflakeIdAutoConfiguration.GENERATOR_BEAN;
import static io.github.snowflakeid.boot.SnowflakeIdAutoConfiguration.TOKENS_BEAN;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.IdTokens;
import io.github.snowflakeid.internal.generator.GeneratorRegistry;
import io.github.snowflakeid.internal.settings.Key;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.text.Keyring;
import io.github.snowflakeid.spring.internal.ContextGenerators;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Joins the starter to a context before its first bean is made, and defines the beans that {@code
 * Qualifier("NAME")} selects, for each name that has a setting.
 */
final class GeneratorBeans implements BeanDefinitionRegistryPostProcessor {
  private final ConfigurableApplicationContext context;

  GeneratorBeans(ConfigurableApplicationContext context) {
    this.context = context;
  }

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry definitions) {
    ContextGenerators generators = ContextGenerators.of(context);
    Set<String> names = new TreeSet<>(generators.settings().namesInProperties());
    names.addAll(generators.settings().namesInVariables());
    for (String name : names) {
      define(definitions, GENERATOR_BEAN, name, IdGenerator.class, "generator");
      define(definitions, TOKENS_BEAN, name, IdTokens.class, "tokens");
    }
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    ContextGenerators generators = ContextGenerators.of(context);
    StarterExtension extension = new StarterExtension(context, generators);
    generators.extend(extension);
    if (extension.addsAnything()) {
      generators.serveConstructors();
    }
  }

  static boolean isInjected(ConfigurableListableBeanFactory beans, String name) {
    return beans.containsSingleton(beanName(GENERATOR_BEAN, name));
  }

  private static String beanName(String prefix, String generator) {
    return prefix + "." + generator;
  }

  static IdGenerator generator(GeneratorRegistry registry, String name) {
    return registry.generator(name);
  }

  static IdTokens tokens(GeneratorRegistry registry, String name) {
    Settings settings = registry.settings(name);
    Keyring.of(settings); // Its refusals name the setting.
    return IdTokens.of(Objects.requireNonNull(settings.get(Key.SECRET)).text());
  }

  private static void define(
      BeanDefinitionRegistry definitions,
      String prefix,
      String name,
      Class<?> type,
      String method) {
    RootBeanDefinition bean =
        (RootBeanDefinition)
            BeanDefinitionBuilder.rootBeanDefinition(GeneratorBeans.class, method)
                .addConstructorArgReference(ContextGenerators.REGISTRY_BEAN)
                .addConstructorArgValue(name)
                .setDestroyMethodName("")
                .setLazyInit(true)
                .getBeanDefinition();
    bean.setTargetType(type);
    bean.setDefaultCandidate(false);
    bean.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
    // A context that was processed ahead of time has it already.
    if (!definitions.containsBeanDefinition(beanName(prefix, name))) {
      definitions.registerBeanDefinition(beanName(prefix, name), bean);
    }
  }
}
