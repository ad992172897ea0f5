package io.github.snowflakeid.cli;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.internal.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The one command that lowers a mark, so each guard stands between it and a duplicate. */
@Command(
    name = "repair",
    description = "Lower one node's mark that a fault put far ahead. Stop its processes first.")
final class Repair extends Action {
  /** No healthy process reserves this far, since {@code horizon} is a day at most. */
  private static final Duration LEAST_EXCESS = Duration.ofDays(2);

  @Mixin Zone zone = new Zone();

  @Option(
      names = "--time",
      paramLabel = "TIME",
      description = "The time in the node's highest ID, if that is after now.")
  String time = "now";

  @Option(names = "--confirm", description = "Lower the mark. Without it, nothing is changed.")
  boolean confirm;

  @Option(names = "--force", description = "Accept a mark at which IDs may have been issued.")
  boolean force;

  @Override
  void run(Terminal terminal, Settings settings) throws IOException {
    Instant highest = Times.parse("--time", time, zone.id()).last();
    try (Marks marks = new Marks(settings)) {
      BitLayout layout = marks.config.layout;
      if (!marks.config.nodes.isFixed() || marks.config.strategy.counts()) {
        throw new SnowflakeIdException("Name one node of a Snowflake generator, as in --node 7.");
      }
      long node = marks.config.nodes.first();
      long was = marks.nodes(layout).getOrDefault(node, 0L);
      long mark =
          marks.markPast(Math.max(highest.toEpochMilli(), System.currentTimeMillis()), layout);
      String shown = zone.format(Instant.ofEpochMilli(was));
      if (was - mark < LEAST_EXCESS.toMillis()) {
        throw new SnowflakeIdException(
            "Node "
                + node
                + " needs no repair: it is reserved until "
                + shown
                + ", which is not two days ahead. Check --store, --namespace and --layout.");
      }
      if (was < layout.end().toEpochMilli() && !force) {
        throw new SnowflakeIdException(
            "Node "
                + node
                + " is reserved until "
                + shown
                + ", so it may have issued IDs of that time, which would come again then."
                + " Look for IDs above "
                + layout.highestId(Instant.ofEpochMilli(mark))
                + ". If there are none, add --force. Otherwise leave this node, and use another.");
      }
      if (confirm && !marks.lower(layout, node, was, mark)) {
        throw new SnowflakeIdException(
            "The mark of node "
                + node
                + " has just changed, so a process still uses it. Stop that, and repeat the command.");
      }
      heading(terminal, (confirm ? "Repaired " : "Add --confirm to repair ") + marks.place());
      Rows rows = new Rows(terminal, json, "node", "was", "reservedUntil");
      rows.add(node, shown, zone.format(Instant.ofEpochMilli(mark)));
      rows.flush();
    }
  }
}
