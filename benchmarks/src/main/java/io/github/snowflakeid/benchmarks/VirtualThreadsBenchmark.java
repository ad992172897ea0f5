package io.github.snowflakeid.benchmarks;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** 10,000 virtual threads that draw 500 IDs each. It needs Java 21 or later. */
@State(Scope.Benchmark)
public class VirtualThreadsBenchmark {
  @Param({"floor", "ours-wide", "cosid-wide", "tsid-wide"})
  public String contender;

  private LongSupplier ids;
  private ExecutorService threads;

  @Setup
  public void open() throws ReflectiveOperationException {
    ids = Contenders.numbers(contender);
    threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  @Benchmark
  @OperationsPerInvocation(10_000 * 500)
  public long drawOnAll() throws InterruptedException, ExecutionException {
    Callable<Long> task = this::draw;
    long sum = 0;
    for (Future<Long> result : threads.invokeAll(Collections.nCopies(10_000, task))) {
      sum += result.get();
    }
    return sum;
  }

  private long draw() {
    long sum = 0;
    for (int i = 0; i < 500; i++) {
      sum += ids.getAsLong();
    }
    return sum;
  }
}
