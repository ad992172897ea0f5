package io.github.snowflakeid.cli;

import io.github.snowflakeid.internal.settings.Setting;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The zone in which times are read and written. It is UTC whatever the machine's zone is. */
final class Zone {
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXXXX", Locale.ROOT);
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXXXX", Locale.ROOT);

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "Read and write times in this zone, not UTC: Asia/Shanghai, +08:00 or local.")
  String name = "UTC";

  private @Nullable ZoneId id;

  ZoneId id() {
    if (id == null) {
      id = parse(name.strip());
    }
    return id;
  }

  String format(Instant instant) {
    ZonedDateTime time = instant.atZone(id());
    return (time.getNano() == 0 ? SECONDS : MILLIS).format(time);
  }

  private static ZoneId parse(String text) {
    if (text.equalsIgnoreCase("UTC")) {
      return ZoneOffset.UTC;
    }
    return text.equalsIgnoreCase("local")
        ? ZoneId.systemDefault()
        : new Setting("--zone", text).zone();
  }
}
