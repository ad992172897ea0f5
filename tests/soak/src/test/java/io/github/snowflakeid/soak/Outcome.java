package io.github.snowflakeid.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What one strategy's {@link Load}s wrote, added up. Times are in nanoseconds. */
final class Outcome {
  final Runs ids = new Runs();
  final List<Long> failures = new ArrayList<>();
  long slowest;
  long lastTurnedTrue = Long.MIN_VALUE;

  /** How many loads ended with timestamps that are not true. */
  int off;

  private final Map<Long, Long> callsByMicros = new TreeMap<>();

  Outcome(List<Path> files) throws IOException {
    for (Path file : files) {
      try (Stream<String> lines = Files.lines(file)) {
        lines
            .map(line -> line.split(" ", 3))
            .forEach(w -> add(w[0], Long.parseLong(w[1]), Long.parseLong(w[2])));
      }
    }
  }

  long percentileMicros(double share) {
    double left = share * callsByMicros.values().stream().mapToLong(Long::longValue).sum();
    for (Map.Entry<Long, Long> bucket : callsByMicros.entrySet()) {
      left -= bucket.getValue();
      if (left <= 0) {
        return bucket.getKey();
      }
    }
    throw new IllegalStateException("No call was timed.");
  }

  private void add(String word, long one, long other) {
    switch (word) {
      case "run" -> ids.add(one, other);
      case "failed" -> failures.add(one);
      case "slowest" -> slowest = Math.max(slowest, one);
      case "latency" -> callsByMicros.merge(one, other, Long::sum);
      case "off" -> off++;
      case "true" -> {
        off--;
        lastTurnedTrue = Math.max(lastTurnedTrue, one);
      }
      default -> throw new IllegalArgumentException(word);
    }
  }
}
