package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import io.github.snowflakeid.rigs.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedSourceTest {
  @ParameterizedTest
  @ValueSource(strings = {"OrderIds", "ItemIds", "PaidIds"})
  void helperReadsAsExpected(String helper, @TempDir Path folder) throws IOException {
    Compilation compilation =
        new Build(folder)
            .compile(
                "package shop; public class Order { @SnowflakeId long id; @SnowflakeId private UUID key; }",
                "package shop; final class Item { @SnowflakeId(\"items\") Long id; }",
                "package shop; public record Paid(@SnowflakeId(\"payments\") long id, @SnowflakeId(format = \"P{serial}\") String number, int cents) {}");
    assertThat(Build.sourceOf(compilation, "shop." + helper))
        .isEqualToNormalizingNewlines(
            Files.readString(
                Machine.projectFile("processor/src/test/resources/" + helper + ".txt")));
  }
}
