package io.github.snowflakeid.boot.data;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call of JDBC or MongoDB through its {@link Batch}.
 *
 * @param lookup returns the positions of those entities that have a row
 */
record BlockingWrites(Mapping mapping, BiFunction<WriteCall, List<Object>, List<Integer>> lookup)
    implements WriteCall.Advice {
  @Override
  public @Nullable Object around(WriteCall call) throws Throwable {
    Batch batch = new Batch(mapping, call.kind(), call.entities(), Verdicts.current());
    for (List<Object> question : batch.questions()) {
      batch.answer(question, lookup.apply(call, question));
    }
    if (batch.runs().size() == 1) {
      return batch.judge(batch.runs().get(0)).proceed(call.invocation());
    }
    List<Object> saved = new ArrayList<>();
    for (List<Object> run : batch.runs()) {
      if (batch.judge(run).proceed(call.withEntities(run)) instanceof Iterable<?> results) {
        results.forEach(saved::add);
      }
    }
    return saved;
  }

  static Object beforeWrite(Object root, @Nullable Aggregate aggregate) {
    return aggregate == null ? root : aggregate.fill(Verdicts.current());
  }
}
