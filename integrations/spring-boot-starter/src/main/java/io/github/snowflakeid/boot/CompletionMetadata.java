package io.github.snowflakeid.boot;

import io.github.snowflakeid.internal.settings.Key;
import io.github.snowflakeid.internal.settings.KnownKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the file from which IDEs complete settings. The build runs it, and does not ship it. */
final class CompletionMetadata {
  private static final String STRING = "java.lang.String";

  private CompletionMetadata() {}

  public static void main(String[] file) throws IOException {
    Map<String, String> entries = new LinkedHashMap<>();
    for (Key key : Key.values()) {
      String type = key == Key.VERIFY ? "java.lang.Boolean" : STRING;
      entries.put(key.text(), entry(key.text(), type, key.description(), key.defaultText()));
    }
    for (String key : KnownKeys.all()) {
      entries.putIfAbsent(key, entry(key, STRING, "A setting of one kind of store.", null));
    }
    String byName = "java.util.Map<%s,%s>".formatted(STRING, STRING);
    entries.put("", entry("generator", byName, "Any setting for one generator: NAME.KEY.", null));
    Files.writeString(
        Path.of(file[0]), "{\"properties\": [\n" + String.join(",\n", entries.values()) + "\n]}\n");
  }

  private static String entry(String key, String type, String description, @Nullable String value) {
    return "{\"name\": %s, \"type\": %s, \"description\": %s%s}"
        .formatted(
            quote("snowflakeid." + key),
            quote(type),
            quote(description),
            value == null ? "" : ", \"defaultValue\": " + quote(value));
  }

  private static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
