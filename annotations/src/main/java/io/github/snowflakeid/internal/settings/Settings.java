package io.github.snowflakeid.internal.settings;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the values that apply to one generator, and refuses keys that nothing reads. */
public final class Settings {
  public static final String DEFAULT_NAME = "default";

  private static final String PREFIX = "snowflakeid.";
  private static final String NAMED = "snowflakeid.generator.";

  private final String name;
  private final Map<String, Setting> values = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  private Settings(String name) {
    this.name = generatorName(name);
  }

  /** The values given to a builder, by key. */
  public static Settings of(String name, Map<String, String> values) {
    Settings settings = new Settings(name);
    for (Map.Entry<String, String> entry : values.entrySet()) {
      Keys.require("", entry.getKey(), entry.getValue());
      settings.offer(entry.getKey(), entry.getKey(), entry.getValue(), 0);
    }
    return settings;
  }

  /** The values in this process's system properties and environment. */
  public static Settings ofSystem(String name) {
    return of(name, System.getProperties(), System.getenv());
  }

  /** The values in the given system properties and environment. */
  public static Settings of(String name, Properties properties, Map<String, String> variables) {
    Settings settings = new Settings(name);
    for (String property : properties.stringPropertyNames()) {
      if (property.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        settings.readProperty(property, properties.getProperty(property, ""));
      }
    }
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      if (variable.getKey().regionMatches(true, 0, "SNOWFLAKEID_", 0, PREFIX.length())) {
        settings.readVariable(variable.getKey(), variable.getValue());
      }
    }
    return settings;
  }

  public static String generatorName(String name) {
    return name.isEmpty() ? DEFAULT_NAME : Text.name("The generator's name", name);
  }

  /** Returns the value that wins for a key. A blank value counts as absent. */
  public @Nullable Setting get(String key) {
    return values.get(key);
  }

  public String name() {
    return name;
  }

  public List<String> warnings() {
    return warnings;
  }

  /** Whether a value that shapes a generator is set for this name in particular. */
  public boolean hasOwn() {
    for (Map.Entry<String, Setting> entry : values.entrySet()) {
      if (entry.getValue().rank() < 2 && !entry.getKey().equals("secret")) {
        return true;
      }
    }
    return false;
  }

  public Map<String, String> storeOptions() {
    Map<String, String> options = new TreeMap<>();
    for (Map.Entry<String, Setting> entry : values.entrySet()) {
      if (entry.getKey().startsWith("store-")) {
        options.put(entry.getKey(), entry.getValue().text());
      }
    }
    return options;
  }

  private void readProperty(String property, String value) {
    if (!property.startsWith(PREFIX)) {
      throw new SnowflakeIdException(
          Text.show(property) + " is not a setting. Write its prefix as " + PREFIX);
    }
    int keyAt = property.lastIndexOf('.') + 1;
    boolean named = property.startsWith(NAMED) && keyAt > NAMED.length() + 1;
    String prefix = named ? property.substring(0, keyAt) : PREFIX;
    String key = property.substring(prefix.length());
    Keys.require(prefix, key, value);
    String owner = named ? property.substring(NAMED.length(), keyAt - 1) : name;
    if (owner.equals(name)) {
      offer(key, property, value, named ? 0 : 2);
    } else if (owner.equalsIgnoreCase(name)) {
      throw new SnowflakeIdException(
          Text.show(property)
              + " differs only in letter case from the generator "
              + Text.show(name)
              + ". Spell both names alike.");
    }
  }

  private void readVariable(String variable, String value) {
    String rest = keyLike(variable.substring(PREFIX.length()));
    String own = "generator-" + keyLike(name) + "-";
    if (Keys.isKnown(rest)) {
      offer(rest, variable, value, 3);
    } else if (rest.startsWith(own) && Keys.isKnown(rest.substring(own.length()))) {
      offer(rest.substring(own.length()), variable, value, 1);
    } else if (!rest.startsWith("generator-") || !Keys.endsWithKey(rest)) {
      // Kubernetes makes variables from the names of services, so a refusal would be unfair.
      warnings.add(
          "The variable "
              + Text.show(variable)
              + " is not a setting and is ignored. The nearest is SNOWFLAKEID_"
              + Keys.nearest(rest).toUpperCase(Locale.ROOT).replace('-', '_')
              + ".");
    }
  }

  private void offer(String key, String label, String value, int rank) {
    Setting rival = values.get(key);
    if (!value.isBlank() && (rival == null || rank < rival.rank())) {
      values.put(key, new Setting(label, value.strip(), rank));
    }
  }

  private static String keyLike(String text) {
    char[] chars = text.toLowerCase(Locale.ROOT).toCharArray();
    for (int i = 0; i < chars.length; i++) {
      chars[i] = Character.isLetterOrDigit(chars[i]) ? chars[i] : '-';
    }
    return new String(chars);
  }
}
