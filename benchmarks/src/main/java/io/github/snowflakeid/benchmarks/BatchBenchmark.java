package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIds;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** An array of 1,000 IDs, on 20 sequence bits. */
@State(Scope.Benchmark)
public class BatchBenchmark {
  private static final int SIZE = 1000;

  @Param({"array", "loop"})
  public String contender;

  private final long[] ids = new long[SIZE];
  private IdGenerator generator;
  private boolean inOneCall;

  @Setup
  public void open() {
    Scratch.configure("layout", Scratch.WIDE);
    generator = SnowflakeIds.generator();
    inOneCall = contender.equals("array");
  }

  @Benchmark
  @OperationsPerInvocation(SIZE)
  public long[] fill() {
    if (inOneCall) {
      return generator.next(ids);
    }
    for (int i = 0; i < SIZE; i++) {
      ids[i] = generator.next();
    }
    return ids;
  }
}
