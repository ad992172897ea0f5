package io.github.snowflakeid.benchmarks;

import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** 100,000 IDs at once, on 12 sequence bits, after a pause of 60 ms. */
@State(Scope.Benchmark)
public class BurstBenchmark {
  @Param({"ours-twitter", "tsid-twitter", "cosid-twitter", "hutool"})
  public String contender;

  private LongSupplier ids;

  @Setup
  public void open() {
    ids = Contenders.numbers(contender);
  }

  @Setup(Level.Iteration)
  public void pause() throws InterruptedException {
    Thread.sleep(60);
  }

  @Benchmark
  public void burst(Blackhole sink) {
    for (int i = 0; i < 100_000; i++) {
      sink.consume(ids.getAsLong());
    }
  }
}
