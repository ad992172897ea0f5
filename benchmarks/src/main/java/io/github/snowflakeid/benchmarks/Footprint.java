package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * What a generator costs over time: threads, store traffic, memory, and error in its timestamps.
 */
final class Footprint {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private Footprint() {}

  static String idle() throws InterruptedException {
    try (IdGenerator generator = Scratch.onFile().build()) {
      long lead = 0;
      for (long end = secondsFromNow(5); System.nanoTime() < end; ) {
        drawMany(generator);
        lead = Math.max(lead, generator.statistics().lead().toMillis());
      }
      Thread.sleep(2000);
      long started = THREADS.getTotalStartedThreadCount();
      long reservations = generator.statistics().reservations();
      long alive =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("snowflakeid"))
              .count();
      Thread.sleep(5000);
      Table table =
          new Table("twitter layout", "measured")
              .row("greatest lead in 5 s at full rate, ms", lead)
              .row("threads alive 2 s later", alive)
              .row(
                  "threads started in 5 idle seconds",
                  THREADS.getTotalStartedThreadCount() - started)
              .row(
                  "reservations in 5 idle seconds",
                  generator.statistics().reservations() - reservations);
      long error = 0;
      for (int i = 0; i < 2000; i++) {
        long before = System.currentTimeMillis();
        long stamp = generator.layout().decode(generator.next()).instant().toEpochMilli();
        error = Math.max(error, Math.max(before - stamp, stamp - System.currentTimeMillis()));
        Thread.sleep(2);
      }
      return table
          .row("greatest error of the next 2,000 timestamps, 2 ms apart, ms", error)
          .toString();
    }
  }

  /** In a steady state a reservation is one round trip, so the file store's count is a server's. */
  static String roundTrips() throws InterruptedException {
    List<List<IdGenerator>> fleets = new ArrayList<>();
    for (int size : new int[] {1, 10, 100}) {
      IdGenerator.Builder builder = Scratch.onFile().horizon(Duration.ofSeconds(30));
      fleets.add(Stream.generate(builder::build).limit(size).toList());
    }
    trickle(fleets, 40);
    long[] before = fleets.stream().mapToLong(Footprint::reservations).toArray();
    trickle(fleets, 30);
    Table table = new Table("busy generators on one store, 30 s horizon", "round trips a second");
    for (int i = 0; i < before.length; i++) {
      table.row(fleets.get(i).size(), (double) (reservations(fleets.get(i)) - before[i]) / 30);
      fleets.get(i).forEach(IdGenerator::close);
    }
    return table.toString();
  }

  static String memory() {
    Table table = new Table("minute at full rate", "billions of IDs", "live heap, KiB", "threads");
    try (IdGenerator snowflake = Scratch.onFile().build();
        IdGenerator segment = Scratch.onFile().strategy("segment").build()) {
      long count = 0;
      for (int minute = 1; minute <= 5; minute++) {
        for (long end = secondsFromNow(60); System.nanoTime() < end; ) {
          count += drawMany(snowflake) + drawMany(segment);
        }
        System.gc();
        long live = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        table.row(minute, (double) count / 1e9, live / 1024, THREADS.getThreadCount());
      }
    }
    return table.toString();
  }

  private static int drawMany(IdGenerator generator) {
    int count = 100_000;
    for (int i = 0; i < count; i++) {
      generator.next();
    }
    return count;
  }

  private static void trickle(List<List<IdGenerator>> fleets, int seconds)
      throws InterruptedException {
    for (long end = secondsFromNow(seconds); System.nanoTime() < end; ) {
      fleets.forEach(fleet -> fleet.forEach(IdGenerator::next));
      Thread.sleep(20);
    }
  }

  private static long reservations(List<IdGenerator> fleet) {
    return fleet.stream().mapToLong(generator -> generator.statistics().reservations()).sum();
  }

  private static long secondsFromNow(int seconds) {
    return System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
  }
}
