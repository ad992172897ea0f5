package io.github.snowflakeid.cli;

import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "decode", description = "Show the time, node and sequence in IDs.")
final class Decode extends Action {
  private static final Pattern UUID_TEXT =
      Pattern.compile(
          "(?i)(?:urn:uuid:|0x)?(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?"
              + "(\\p{XDigit}{4})-?(\\p{XDigit}{12})");

  @Mixin Zone zone = new Zone();

  @Parameters(
      paramLabel = "ID",
      description = "Decimal IDs or version 7 UUIDs. With none, standard input is read.")
  List<String> ids = new ArrayList<>();

  @Override
  void run(Terminal terminal, Settings settings) throws IOException {
    Layout layout = layout(settings);
    // A bad zone is one mistake, not one for each line.
    zone.id();
    Stream<String> names =
        Stream.of(List.of("id", "instant", "node", "sequence"), halvesOfNode(settings))
            .flatMap(List::stream);
    Rows rows = new Rows(terminal, json, names.toArray(String[]::new));
    Pasted.forEach(ids, terminal, rows, item -> decode(item, layout, rows));
  }

  /** The configured layout. It would give a segment's plain numbers a time that they never had. */
  static Layout layout(Settings settings) {
    Setting strategy = settings.get("strategy");
    Setting layout = settings.get("layout");
    if (strategy != null
        && strategy.text().equalsIgnoreCase("segment")
        && (layout == null || strategy.source().outranks(layout.source()))) {
      throw strategy.invalid("such IDs hold no time. For other IDs, pass --strategy snowflake.");
    }
    return BitLayout.of(settings);
  }

  /** What the layout's own project calls the upper and lower five bits of the node. */
  private static List<String> halvesOfNode(Settings settings) {
    Setting layout = settings.get("layout");
    return switch (layout == null ? "twitter" : layout.text().toLowerCase(Locale.ROOT)) {
      case "twitter", "hutool", "mybatis-plus" -> List.of("datacenter", "worker");
      case "discord" -> List.of("worker", "process");
      default -> List.of();
    };
  }

  /** Each row has both halves of the node. Rows leaves them out where they have no column. */
  private void decode(String item, Layout layout, Rows rows) throws IOException {
    Matcher hex = UUID_TEXT.matcher(item);
    if (hex.matches()) {
      UUID uuid = UUID.fromString(hex.replaceFirst("$1-$2-$3-$4-$5"));
      rows.add(uuid.toString(), zone.format(SnowflakeIds.instantOf(uuid)), null, null, null, null);
      return;
    }
    long id = Pasted.number(item, true);
    Layout.Parts parts = layout.decode(id);
    long node = parts.node();
    rows.add(
        Long.toString(id),
        zone.format(parts.instant()),
        node,
        parts.sequence(),
        node / 32,
        node % 32);
  }
}
