package io.github.snowflakeid.cli;

import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.generator.GeneratorConfig;
import io.github.snowflakeid.internal.layout.BitLayout;
import io.github.snowflakeid.internal.layout.NodeRange;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Everything is raised before anything is printed, so a closed pipe skips no mark. */
@Command(
    name = "raise",
    description = "Raise a store's marks after a restore from backup. No mark is ever lowered.")
final class Raise extends Action {
  /**
   * How many nodes without a mark are given one. {@code node=auto} picks among the lowest 1,024
   * free nodes, so with up to 1,024 others busy, a node that the backup lacks is one of these.
   */
  private static final int UNMARKED = 2048;

  /** A span runs a little past the horizon, and its process's clock may differ from this one. */
  private static final long SLACK_MILLIS = 1000;

  private record Raised(BitLayout layout, int nodes, int raised, long lastNode, long mark) {}

  @Mixin Zone zone = new Zone();

  @Option(
      names = "--time",
      paramLabel = "TIME",
      description =
          "Raise all nodes past this time, usually now, and past what a process can reserve then.")
  @Nullable String time;

  @Option(
      names = "--counter",
      paramLabel = "NAME=ID",
      description = "Raise a segment's counter, so that its next ID is above this one. Repeatable.")
  List<String> counters = new ArrayList<>();

  @Option(names = "--dry-run", description = "Show the result, and change nothing.")
  boolean dryRun;

  @Option(names = "--force", description = "Accept a time that is over a day ahead.")
  boolean force;

  @Override
  void run(Terminal terminal, Settings settings) throws IOException {
    if (time == null && counters.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "Say what to raise: --time now, --counter NAME=ID, or both");
    }
    zone.id();
    Instant until = time == null ? null : instant(time);
    Map<String, Long> targets = counterTargets();
    try (Marks marks = new Marks(settings)) {
      Map<String, Long> stored = marks.counters();
      requireSegments(targets.keySet(), marks.definitions());
      List<Raised> layouts = new ArrayList<>();
      if (until != null) {
        for (BitLayout layout : marks.layouts()) {
          layouts.add(raiseNodes(marks, layout, until));
        }
      }
      Map<String, Long> before = new TreeMap<>();
      targets.forEach(
          (name, target) -> {
            long seen = stored.getOrDefault(name, 0L);
            before.put(name, dryRun ? seen : marks.raise(Store.SEGMENTS, name, seen, target));
          });
      warn(terminal, marks, stored.keySet(), targets.keySet());
      heading(terminal, (dryRun ? "A dry run on " : "Raised ") + marks.place());
      reportNodes(terminal, layouts);
      reportCounters(terminal, before, targets);
    }
  }

  private Instant instant(String text) {
    Instant instant = Times.parse("--time", text, zone.id()).last();
    if (!force && instant.isAfter(Instant.now().plus(Duration.ofDays(1)))) {
      throw new Setting("--time", text)
          .invalid(
              "that is over a day ahead. Marks never fall, so every ID until then would carry that"
                  + " time. Add --force if you mean it.");
    }
    return instant;
  }

  private Map<String, Long> counterTargets() {
    Map<String, Long> targets = new TreeMap<>();
    for (String counter : counters) {
      int equals = counter.lastIndexOf('=');
      long id =
          equals < 0
              ? -1
              : Pasted.number(Pasted.withoutGroups(counter.substring(equals + 1)), false);
      if (id < 0) {
        throw new Setting("--counter", counter)
            .invalid("it must be a generator's name and an ID, such as orders=5000000.");
      }
      targets.merge(Text.name("The counter's name", counter.substring(0, equals)), id, Math::max);
    }
    return targets;
  }

  private static void requireSegments(Set<String> names, Map<String, String> definitions) {
    for (String name : names) {
      String definition = definitions.getOrDefault(name, "segment");
      if (!definition.equals("segment")) {
        throw new Setting("--counter", name)
            .invalid(
                "the store remembers that generator as "
                    + Text.show(definition)
                    + ". Use the application's settings, and --time for a Snowflake generator.");
      }
    }
  }

  private Raised raiseNodes(Marks marks, BitLayout layout, Instant until) {
    GeneratorConfig config = marks.config;
    long target =
        until.toEpochMilli()
            + config.horizonMillis
            + config.maxLeadMillis
            + 2 * layout.tickMillis
            + SLACK_MILLIS;
    // This machine's own node says nothing of the others', so it narrows only a wide layout.
    NodeRange range =
        layout.equals(config.layout) && layout.lastNode() >= UNMARKED
            ? config.nodes
            : new NodeRange(0, layout.lastNode(), false);
    NavigableMap<Long, Long> nodes = marks.nodes(layout);
    long node = range.first();
    for (int added = 0; node <= range.last() && added < UNMARKED; node++) {
      added += nodes.putIfAbsent(node, 0L) == null ? 1 : 0;
    }
    int raised = 0;
    for (Map.Entry<Long, Long> entry : nodes.entrySet()) {
      long seen = entry.getValue();
      long was =
          dryRun ? seen : marks.raise(layout.toString(), entry.getKey().toString(), seen, target);
      raised += was < target ? 1 : 0;
    }
    return new Raised(layout, nodes.size(), raised, node - 1, target);
  }

  private void warn(Terminal terminal, Marks marks, Set<String> stored, Set<String> named) {
    Set<String> left = new TreeSet<>(stored);
    left.removeAll(named);
    if (!left.isEmpty()) {
      terminal.say(
          "These counters are not raised, and after a restore each needs --counter NAME=ID: "
              + String.join(", ", left.stream().map(Text::show).toList()));
    }
    if (time == null && marks.layouts().stream().anyMatch(l -> !marks.nodes(l).isEmpty())) {
      terminal.say("The nodes are not raised. After a restore they need --time now.");
    }
  }

  private void reportNodes(Terminal terminal, List<Raised> layouts) throws IOException {
    Rows rows = new Rows(terminal, json, "layout", "nodes", "raised", "reservedUntil");
    for (Raised each : layouts) {
      String mark = zone.format(Instant.ofEpochMilli(each.mark()));
      rows.add(each.layout().toString(), each.nodes(), each.raised(), mark);
      if (each.nodes() <= each.layout().lastNode()) {
        terminal.say(
            "Layout "
                + each.layout()
                + " has too many nodes to mark all. This run covers those with a mark, and those of"
                + " snowflakeid.node (auto if unset) up to "
                + each.lastNode()
                + ". Repeat it with --node for any other, or start nothing on it before "
                + mark
                + ".");
      }
    }
    rows.flush();
  }

  private void reportCounters(
      Terminal terminal, Map<String, Long> before, Map<String, Long> targets) throws IOException {
    Rows rows = new Rows(terminal, json, "counter", "was", "lastReserved");
    for (Map.Entry<String, Long> entry : before.entrySet()) {
      long mark = Math.max(entry.getValue(), targets.getOrDefault(entry.getKey(), 0L));
      rows.add(entry.getKey(), entry.getValue().toString(), Long.toString(mark));
    }
    rows.flush();
  }
}
