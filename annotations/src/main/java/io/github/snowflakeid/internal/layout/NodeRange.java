package io.github.snowflakeid.internal.layout;

import static java.util.stream.Collectors.groupingBy;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.settings.Key;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a generator may use, from {@code first} to {@code last}.
 *
 * @param isFixed whether the user named one node
 */
public record NodeRange(long first, long last, boolean isFixed) {
  /** A wide node field would otherwise gain a mark in the store with every start. */
  private static final int CANDIDATES = 1024;

  public static NodeRange of(Settings settings, BitLayout layout) {
    Setting node = settings.get(Key.NODE);
    Setting datacenter = settings.get(Key.DATACENTER);
    Setting worker = settings.get(Key.WORKER);
    Setting hutool = outranks(datacenter, worker) ? datacenter : worker;
    if (hutool == null || outranks(node, hutool)) {
      return node == null || node.word().equals("auto")
          ? new NodeRange(0, layout.lastNode(), false)
          : parse(node, layout.lastNode());
    }
    if (node != null && node.source() == hutool.source()) {
      throw node.invalid(hutool.label() + " is set too. Remove one of them.");
    }
    if (layout.nodeBits != 10) {
      throw hutool.invalid(
          "it needs a layout with 10 node bits. Set snowflakeid.node (0 to "
              + layout.lastNode()
              + ") instead.");
    }
    long base = datacenter == null ? 0 : fiveBits(datacenter, "datacenter") << 5;
    if (worker == null) {
      return new NodeRange(base, base + 31, false);
    }
    long fixed = base + fiveBits(worker, "worker");
    return new NodeRange(fixed, fixed, true);
  }

  /** Picks at random among the nodes whose mark is not after {@code now}, else the lowest mark. */
  public long pick(Map<String, Long> marks, long now, Platform platform) {
    long[] free = new long[CANDIDATES];
    int count = 0;
    long lowest = first;
    long lowestMark = Long.MAX_VALUE;
    for (long node = first; node <= last && count < CANDIDATES; node++) {
      long mark = marks.getOrDefault(Long.toString(node), 0L);
      if (mark <= now) {
        free[count++] = node;
      } else if (mark < lowestMark) {
        lowest = node;
        lowestMark = mark;
      }
    }
    return count == 0 ? lowest : free[(int) platform.random(count)];
  }

  /**
   * Picks the widest group of 2 to {@code 2^bits} nodes that are free or the caller's own, and that
   * leaves half of the range free. It prefers one with the caller's nodes.
   */
  public @Nullable NodeGroup pickGroup(
      BitLayout layout,
      int bits,
      Map<String, Long> marks,
      long now,
      LongPredicate isOwn,
      Platform platform) {
    if (bits == 0) {
      return null;
    }
    List<Long> taken = new ArrayList<>();
    marks.forEach(
        (name, mark) -> {
          long node = Text.number(name);
          if (mark > now && node >= first && node <= last) {
            taken.add(node);
          }
        });
    for (int width = bits; width > 0; width--) {
      long size = 1L << width;
      Map<Long, List<Long>> takenByStart = taken.stream().collect(groupingBy(node -> node & -size));
      List<NodeGroup> fitting = new ArrayList<>();
      for (long start = (first + size - 1) & -size;
          start + size - 1 <= last && fitting.size() < CANDIDATES >> width;
          start += size) {
        NodeGroup group = new NodeGroup(layout, start, width);
        List<Long> inside = takenByStart.getOrDefault(start, List.of());
        if (inside.stream().allMatch(isOwn::test)
            && 2 * (taken.size() - inside.size() + size) <= last - first + 1) {
          if (!inside.isEmpty()) {
            return group;
          }
          fitting.add(group);
        }
      }
      if (!fitting.isEmpty()) {
        return fitting.get((int) platform.random(fitting.size()));
      }
    }
    return null;
  }

  private static NodeRange parse(Setting node, long lastNode) {
    int dash = node.text().indexOf('-');
    long first = Text.number(dash < 0 ? node.text() : node.text().substring(0, dash));
    long last = Text.number(node.text().substring(dash + 1));
    if (first < 0 || last < first || last > lastNode) {
      throw node.invalid(
          "the layout allows 0 to "
              + lastNode
              + ". Use auto, a number, or a range such as 0-"
              + lastNode
              + ".");
    }
    return new NodeRange(first, last, first == last);
  }

  private static long fiveBits(Setting setting, String what) {
    long number = Text.number(setting.text());
    if (number < 0 || number > 31) {
      throw setting.invalid(
          "the layout allows 0 to 31. Use a "
              + what
              + " in that range, or set snowflakeid.node (0 to 1023).");
    }
    return number;
  }

  private static boolean outranks(@Nullable Setting one, @Nullable Setting other) {
    return one != null && (other == null || one.source().outranks(other.source()));
  }
}
