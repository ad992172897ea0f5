package io.github.snowflakeid.examples.orders;

import io.github.snowflakeid.IdGenerator.Statistics;
import io.github.snowflakeid.SnowflakeIds;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Shows the default generator's statistics under /actuator/metrics. */
@Component
class IdGauges implements MeterBinder {
  @Override
  public void bindTo(MeterRegistry registry) {
    gauge(registry, "node", now -> now.node().orElse(-1));
    gauge(registry, "reserve", Statistics::reserve);
    gauge(registry, "lead.seconds", now -> now.lead().toMillis() / 1000.0);
    gauge(registry, "staleness.seconds", now -> now.staleness().toMillis() / 1000.0);
    gauge(registry, "reservations", Statistics::reservations);
    gauge(registry, "store.failures", Statistics::storeFailures);
    gauge(registry, "store.failing", now -> now.storeFailing() ? 1 : 0);
  }

  private static void gauge(MeterRegistry registry, String name, Function<Statistics, Number> of) {
    Gauge.builder("snowflakeid." + name, () -> of.apply(SnowflakeIds.generator().statistics()))
        .register(registry);
  }
}
