package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicIdRulesTest {
  @Test
  void eachMisplacedAnnotationAndBadPrefixIsOneErrorOnItsLine(@TempDir Path folder) {
    assertThat(
            new Build(folder)
                .diagnose(
                    """
                    class All<K> {
                      @PublicId("ord") record Pair(long a, long b) {}
                      @PublicId("ord") record Code(String value) {}
                      record Body(@PublicId("ord") UUID id) {}
                      @PublicId("ord") List<String> names;
                      void get(@PublicId("ord") long[] id) {}
                      @PublicId("a b") record Spaced(long value) {}
                      All(@PublicId("") long id) {}

                      @PublicId("ord") record OrderId(long value) {}
                      record Good(@PublicId("ord") long a, @PublicId("line_2") Long b) {}
                      @PublicId("ord") OrderId typed;
                      @PublicId("ord") K generic;
                      void find(@PublicId("ord") Long[] a, @PublicId("ord") Map<? extends Long, String> b) {}
                    }
                    """))
        .map(
            error ->
                error.replaceFirst("^All.java:(\\d+) ERROR (.*?)(: | has @PublicId).*", "$1 $2$3"))
        .containsExactlyInAnyOrder(
            "2 All.Pair has @PublicId",
            "3 All.Code has @PublicId",
            "4 All.Body.id has @PublicId",
            "5 All.names has @PublicId",
            "6 All.get's id has @PublicId",
            "7 All.Spaced: ",
            "8 All.id: ");
  }
}
