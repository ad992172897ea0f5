package io.github.snowflakeid.boot;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.generator.GeneratorRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Finds out whether IDs can be issued, and draws none. It asks the stores each time, since an idle
 * generator would notice neither an outage nor its end.
 */
final class GeneratorHealth {
  /** Where there is a reserve, a store that hangs must not make the health check time out. */
  private static final long PATIENCE_WITH_RESERVE_MILLIS = 200;

  /** In the terms of either Spring Boot's health API. */
  record Report(String status, Map<String, Object> details) {}

  private record Probe(String label, long reserve, CompletableFuture<Optional<String>> error) {}

  private final GeneratorRegistry registry;
  private final Map<String, IdGenerator> generators = new ConcurrentHashMap<>();

  /** The errors of the latest probes that ended, which a slow one may do after its report. */
  private final Map<String, Optional<String>> errors = new ConcurrentHashMap<>();

  GeneratorHealth(GeneratorRegistry registry) {
    this.registry = registry;
    registry.onGenerator(generators::put);
    // Its making may have failed, and then the registry tells of none.
    generators.put("default", registry.generator(""));
  }

  Report report() {
    List<Probe> probes = new ArrayList<>();
    generators.forEach(
        (name, generator) ->
            probes.add(
                probe(name, () -> generator.statistics().reserve(), () -> registry.probe(name))));
    for (String name : registry.serialNames()) {
      probes.add(probe(name + " (serials)", () -> 0L, () -> registry.probeSerials(name)));
    }
    Map<String, Object> details = new TreeMap<>();
    boolean up = true;
    for (Probe probe : probes) {
      Optional<String> error = probe.error.join();
      up &= probe.reserve > 0 || error.isEmpty();
      Map<String, Object> detail = new TreeMap<>(Map.of("reserve", probe.reserve));
      error.ifPresent(message -> detail.put("error", message));
      details.put(probe.label, detail);
    }
    return new Report(up ? "UP" : "DOWN", details);
  }

  private Probe probe(String label, Supplier<Long> reserve, Supplier<CompletableFuture<?>> ask) {
    try {
      long left = reserve.get();
      CompletableFuture<Optional<String>> error =
          ask.get().handle((answer, failure) -> Optional.ofNullable(failure).map(this::message));
      CompletableFuture<Optional<String>> noted =
          error.whenComplete((outcome, never) -> errors.put(label, outcome));
      if (left > 0) {
        Optional<String> latest = errors.getOrDefault(label, Optional.empty());
        noted = noted.copy().completeOnTimeout(latest, PATIENCE_WITH_RESERVE_MILLIS, MILLISECONDS);
      }
      return new Probe(label, left, noted);
    } catch (SnowflakeIdException e) {
      return new Probe(label, 0, CompletableFuture.completedFuture(Optional.of(message(e))));
    }
  }

  private String message(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof SnowflakeIdException
        ? String.valueOf(cause.getMessage())
        : "The store did not answer within its timeout.";
  }
}
