package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.SnowflakeIds;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One ID from each of many names in turn. Snowflake names share a generator; segments do not. */
@State(Scope.Benchmark)
public class NamesBenchmark {
  @Param({"snowflake", "segment"})
  public String contender;

  @Param({"1", "100", "1000"})
  public int count;

  private String[] names;
  private int turn;

  @Setup
  public void open() {
    Scratch.configure("strategy", contender);
    System.setProperty("snowflakeid.layout", Scratch.WIDE);
    names = IntStream.range(0, count).mapToObj(i -> "name" + i).toArray(String[]::new);
    for (String name : names) {
      SnowflakeIds.generator(name).next();
    }
  }

  @Benchmark
  public long next() {
    turn = turn + 1 == names.length ? 0 : turn + 1;
    return SnowflakeIds.generator(names[turn]).next();
  }
}
