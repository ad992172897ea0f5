package io.github.snowflakeid.soak;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** IDs as runs of consecutive numbers, so that tens of millions fit in little memory. */
final class Runs {
  private record Run(long first, long last) {}

  private final List<Run> runs = new ArrayList<>();

  void add(long first, long last) {
    runs.add(new Run(first, last));
  }

  long count() {
    return runs.stream().mapToLong(run -> run.last() - run.first() + 1).sum();
  }

  /** How many IDs repeat an earlier one. */
  long duplicates() {
    runs.sort(Comparator.comparingLong(Run::first));
    long duplicates = 0;
    long highest = 0;
    for (Run run : runs) {
      duplicates += Math.max(Math.min(highest, run.last()) - run.first() + 1, 0);
      highest = Math.max(highest, run.last());
    }
    return duplicates;
  }
}
