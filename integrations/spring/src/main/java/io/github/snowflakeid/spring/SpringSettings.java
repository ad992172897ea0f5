package io.github.snowflakeid.spring;

import io.github.snowflakeid.internal.generator.Generators;
import io.github.snowflakeid.internal.settings.Settings;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/**
 * Copies the {@code snowflakeid.} keys of Spring's environment to the system properties, which the
 * generators read. It runs once every property source is known, and before any bean is made.
 */
final class SpringSettings
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final String PREFIX = "snowflakeid.";

  /** What the copies replaced, so that one context's settings do not outrank the next one's. */
  private static final Map<String, @Nullable String> REPLACED = new HashMap<>();

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    context.addBeanFactoryPostProcessor(beans -> apply(context.getEnvironment()));
  }

  private static synchronized void apply(ConfigurableEnvironment environment) {
    Map<String, String> before = systemSettings();
    REPLACED.forEach(SpringSettings::set);
    REPLACED.clear();
    try {
      for (Map.Entry<String, String> setting : settingsIn(environment).entrySet()) {
        if (!setting.getValue().equals(System.getProperty(setting.getKey()))) {
          REPLACED.put(setting.getKey(), set(setting.getKey(), setting.getValue()));
        }
      }
    } finally {
      if (!systemSettings().equals(before)) {
        Generators.closeConfigured();
      }
    }
    // Refuses an unknown key now, rather than at the first ID.
    Settings.ofSystem("");
  }

  private static Map<String, String> settingsIn(ConfigurableEnvironment environment) {
    Map<String, String> settings = new HashMap<>();
    for (PropertySource<?> source : environment.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        for (String name : listed.getPropertyNames()) {
          if (isSetting(name)) {
            String key = canonical(name);
            String value = environment.getProperty(key);
            settings.putIfAbsent(key, value != null ? value : environment.getProperty(name, ""));
          }
        }
      }
    }
    return settings;
  }

  /** Spring takes maxLead and max_lead for max-lead. A generator's name keeps its spelling. */
  private static String canonical(String name) {
    int keyAt = name.lastIndexOf('.') + 1;
    String key = name.substring(keyAt).replaceAll("(?<=[a-z])(?=[A-Z])|_", "-");
    return PREFIX + name.substring(PREFIX.length(), keyAt) + key.toLowerCase(Locale.ROOT);
  }

  private static Map<String, String> systemSettings() {
    Map<String, String> settings = new HashMap<>();
    for (String name : System.getProperties().stringPropertyNames()) {
      if (isSetting(name)) {
        settings.put(name, System.getProperty(name, ""));
      }
    }
    return settings;
  }

  private static boolean isSetting(String name) {
    return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  private static @Nullable String set(String key, @Nullable String value) {
    return value == null ? System.clearProperty(key) : System.setProperty(key, value);
  }
}
