package io.github.snowflakeid.boot;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.internal.generator.GeneratorRegistry;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Shows the statistics of every generator, present and future, tagged with its name. */
final class GeneratorMeters implements MeterBinder {
  private final GeneratorRegistry generators;

  GeneratorMeters(GeneratorRegistry generators) {
    this.generators = generators;
  }

  @Override
  public void bindTo(MeterRegistry meters) {
    // Meters refer to their generators weakly, so this map keeps them.
    Map<String, IdGenerator> bound = new ConcurrentHashMap<>();
    generators.onGenerator(
        (name, generator) -> {
          if (bound.putIfAbsent(name, generator) == null) {
            bind(meters, Tags.of("generator", name), generator);
          }
        });
  }

  private static void bind(MeterRegistry meters, Tags tags, IdGenerator generator) {
    Gauge.builder("snowflakeid.node", generator, g -> g.statistics().node().orElse(-1))
        .description("The node in use, or -1")
        .tags(tags)
        .register(meters);
    Gauge.builder("snowflakeid.reserve", generator, g -> g.statistics().reserve())
        .description("How many IDs can be issued without the store")
        .tags(tags)
        .register(meters);
    TimeGauge.builder(
            "snowflakeid.lead", generator, MILLISECONDS, g -> g.statistics().lead().toMillis())
        .description("How far timestamps are ahead of the clock")
        .tags(tags)
        .register(meters);
    TimeGauge.builder(
            "snowflakeid.staleness",
            generator,
            MILLISECONDS,
            g -> g.statistics().staleness().toMillis())
        .description("How far timestamps are behind the clock because the store is down")
        .tags(tags)
        .register(meters);
    FunctionCounter.builder(
            "snowflakeid.reservations", generator, g -> g.statistics().reservations())
        .description("Reservations that succeeded")
        .tags(tags)
        .register(meters);
    FunctionCounter.builder(
            "snowflakeid.store.failures", generator, g -> g.statistics().storeFailures())
        .description("Reservations that failed")
        .tags(tags)
        .register(meters);
    Gauge.builder(
            "snowflakeid.store.failing", generator, g -> g.statistics().storeFailing() ? 1 : 0)
        .description("1 if the latest call to the store failed")
        .tags(tags)
        .register(meters);
  }
}
