package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.rigs.Proxy;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** New segment names, each on its own thread, that draw their first ID together. */
final class Crowds {
  private static final int ROUNDS = 3;

  private Crowds() {}

  static String firstIds() throws Exception {
    Table table = new Table("ms until all have an ID", "1,000 names", "10,000 names", "growth");
    row(table, "file store", "file:" + Scratch.folder());
    try (Server server = Servers.postgres();
        Proxy proxy = new Proxy(server.port())) {
      proxy.delay(Duration.ofMillis(10));
      row(table, "PostgreSQL, 10 ms away", server.url(proxy.port()));
    }
    return table.toString();
  }

  private static void row(Table table, String title, String store)
      throws InterruptedException, ExecutionException {
    double[] few = new double[ROUNDS];
    double[] many = new double[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      few[i] = millis(store, 1000);
      many[i] = millis(store, 10_000);
    }
    double small = Table.median(few);
    double large = Table.median(many);
    table.row(title, small, large, Table.times(large / small));
  }

  /** Throws if a name gets no ID within the default timeout. */
  private static double millis(String store, int size)
      throws InterruptedException, ExecutionException {
    IdGenerator.Builder builder =
        IdGenerator.builder().store(store).namespace("n" + UUID.randomUUID()).strategy("segment");
    CountDownLatch go = new CountDownLatch(1);
    List<IdGenerator> generators = new ArrayList<>();
    List<FutureTask<Long>> ends = new ArrayList<>();
    try {
      for (int i = 0; i < size; i++) {
        IdGenerator generator = builder.name("name" + i).build();
        generators.add(generator);
        FutureTask<Long> end =
            new FutureTask<>(
                () -> {
                  go.await();
                  generator.next();
                  return System.nanoTime();
                });
        ends.add(end);
        new Thread(end).start();
      }
      long began = System.nanoTime();
      go.countDown();
      long longest = 0;
      for (FutureTask<Long> end : ends) {
        longest = Math.max(longest, end.get() - began);
      }
      return (double) longest / 1e6;
    } finally {
      go.countDown();
      generators.forEach(IdGenerator::close);
    }
  }
}
