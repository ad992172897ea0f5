package io.github.snowflakeid.benchmarks;

import static io.github.snowflakeid.benchmarks.Table.median;
import static io.github.snowflakeid.benchmarks.Table.times;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** {@code block=1} on a PostgreSQL that syncs each commit, beside one bare statement an ID. */
final class StrictOrder {
  private static final int WARM_UP_TURNS = 6;
  private static final int TURNS = 15;
  private static final long TURN_NANOS = 500_000_000;

  private StrictOrder() {}

  static String rates() throws Exception {
    try (Server server = Servers.postgres();
        Connection connection = DriverManager.getConnection(server.url());
        Statement setUp = connection.createStatement();
        PreparedStatement update =
            connection.prepareStatement("UPDATE bare SET n = n + 1 WHERE k = 'a' RETURNING n");
        IdGenerator generator =
            IdGenerator.builder().store(server.url()).strategy("segment").block(1).build()) {
      setUp.execute("CREATE TABLE bare (k text PRIMARY KEY, n bigint)");
      setUp.execute("INSERT INTO bare VALUES ('a', 0)");
      Callable<Long> bareUpdate =
          () -> {
            try (ResultSet row = update.executeQuery()) {
              row.next();
              return row.getLong(1);
            }
          };
      double[] bare = new double[TURNS];
      double[] one = new double[TURNS];
      double[] many = new double[TURNS];
      for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
        int at = Math.max(turn, 0);
        bare[at] = perSecond(1, bareUpdate);
        one[at] = perSecond(1, generator::next);
        many[at] = perSecond(32, generator::next);
      }
      return new Table("on PostgreSQL", "IDs a second", "ratio")
          .row("a bare `UPDATE … RETURNING`", median(bare), "")
          .row(
              "`block=1`, one thread", median(one), times(median(bare) / median(one)) + " the time")
          .row(
              "`block=1`, 32 threads",
              median(many),
              times(median(many) / median(one)) + " one thread")
          .toString();
    }
  }

  private static double perSecond(int threads, Callable<Long> ids)
      throws InterruptedException, ExecutionException {
    long began = System.nanoTime();
    Callable<Long> drawing =
        () -> {
          long count = 0;
          for (; System.nanoTime() - began < TURN_NANOS; count++) {
            ids.call();
          }
          return count;
        };
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      long total = 0;
      for (Future<Long> count : pool.invokeAll(Collections.nCopies(threads, drawing))) {
        total += count.get();
      }
      return (double) total * 1e9 / (double) (System.nanoTime() - began);
    } finally {
      pool.shutdown();
    }
  }
}
