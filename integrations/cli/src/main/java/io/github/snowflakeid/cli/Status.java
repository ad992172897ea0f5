package io.github.snowflakeid.cli;

import io.github.snowflakeid.Layout;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.text.SerialCounters;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    description = "Show a store's generators, nodes in use and counters. It changes nothing.")
final class Status extends Action {
  @Mixin Zone zone = new Zone();

  @Override
  void run(Terminal terminal, Settings settings) throws IOException {
    zone.id();
    try (Marks marks = new Marks(settings)) {
      Map<String, String> definitions = marks.definitions();
      heading(terminal, "Marks of " + marks.place());
      section(terminal, definitions, "generator", "definition");
      boolean empty = definitions.isEmpty();
      for (Layout layout : marks.layouts()) {
        NavigableMap<Long, Long> nodes = marks.nodes(layout);
        if (!nodes.isEmpty()) {
          empty = false;
          nodes(terminal, layout, nodes);
        }
      }
      Map<String, Long> counters = marks.counters();
      Map<String, Long> segments = new TreeMap<>();
      Map<String, Long> serials = new TreeMap<>();
      counters.forEach(
          (name, mark) ->
              (Marks.isSerial(name) ? serials : segments).put(SerialCounters.label(name), mark));
      section(terminal, segments, "counter", "lastReserved");
      section(terminal, serials, "serial", "lastReserved");
      if (empty && counters.isEmpty()) {
        heading(terminal, "There are none. Check --store, --namespace and --layout.");
      }
    }
  }

  private void nodes(Terminal terminal, Layout layout, Map<Long, Long> nodes) throws IOException {
    long now = System.currentTimeMillis();
    long inUse = nodes.values().stream().filter(mark -> mark > now).count();
    heading(terminal, "");
    heading(terminal, "Layout " + layout + ", nodes in use: " + inUse);
    Rows rows =
        json
            ? new Rows(terminal, true, "node", "reservedUntil", "inUse", "layout")
            : new Rows(terminal, false, "node", "reservedUntil", "inUse");
    for (Map.Entry<Long, Long> entry : nodes.entrySet()) {
      Long mark = entry.getValue();
      long first = entry.getKey();
      // A raise leaves thousands of equal marks, which people see as one row.
      if (json || !mark.equals(nodes.get(first - 1))) {
        long last = first;
        while (!json && mark.equals(nodes.get(last + 1))) {
          last++;
        }
        rows.add(
            last == first ? entry.getKey() : first + "-" + last,
            zone.format(Instant.ofEpochMilli(mark)),
            mark > now,
            layout.toString());
      }
    }
    rows.flush();
  }

  private void section(Terminal terminal, Map<String, ?> values, String... columns)
      throws IOException {
    if (!values.isEmpty()) {
      heading(terminal, "");
    }
    Rows rows = new Rows(terminal, json, columns);
    for (Map.Entry<String, ?> entry : values.entrySet()) {
      rows.add(entry.getKey(), String.valueOf(entry.getValue()));
    }
    rows.flush();
  }
}
