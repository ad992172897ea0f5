package io.github.snowflakeid.benchmarks;

import io.github.snowflakeid.IdFormat;
import io.hypersistence.tsid.TSID;
import java.util.UUID;
import java.util.function.LongFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One ID that is already drawn, as text. */
@State(Scope.Thread)
public class FormatBenchmark {
  @Param({"ours-base32", "tsid-base32", "ours-base62", "ours-typeid", "ours-dated"})
  public String contender;

  private LongFunction<String> writer;
  private long last = 1050118621198921728L;

  @Setup
  public void open() {
    IdFormat typeId = IdFormat.of("user_{typeid}");
    writer =
        switch (contender) {
          case "ours-base32" -> IdFormat.of("{base32}")::format;
          case "tsid-base32" -> id -> TSID.from(id).toString();
          case "ours-base62" -> IdFormat.of("{base62}")::format;
          case "ours-typeid" -> id -> typeId.format(new UUID(id, id));
          case "ours-dated" -> IdFormat.of("ORD-{date:yyyyMMdd}-{id}")::format;
          default -> throw new IllegalArgumentException("No contender is named " + contender);
        };
  }

  @Benchmark
  public String next() {
    return writer.apply(++last);
  }
}
