package io.github.snowflakeid.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.SnowflakeIds;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fields that break a rule. {@link WeavingIT} runs these in a JVM with the agent. */
class RefusalCases {
  private static final String SIXTEEN = "0123456789abcde😀";
  private static final String LONGEST =
      SIXTEEN + SIXTEEN + SIXTEEN + SIXTEEN + SIXTEEN + SIXTEEN + SIXTEEN + SIXTEEN;

  static class Narrow {
    @SnowflakeId(deferred = true)
    int id;

    Narrow(@TempDir String text) {
      try {
        id = Integer.parseInt(text);
      } catch (NumberFormatException e) {
        id = -1;
      }
    }
  }

  static class Shared {
    @SnowflakeId static long id;
    @SnowflakeId char[] second;
  }

  static class Constant {
    @SnowflakeId final long id = 0;
  }

  interface Constants {
    @SnowflakeId long ID = 0;
  }

  record Blank(@SnowflakeId(" ") long id) {}

  record Tab(@SnowflakeId("a\tb") long id) {}

  record Half(@SnowflakeId("a\ud83d") long id) {}

  record TooLong(@SnowflakeId(LONGEST + "x") long id) {}

  record Longest(@SnowflakeId(LONGEST) long id) {}

  @Test
  void aWrongTypeIsRefusedEvenIfDeferred() throws Exception {
    assertRefused(Narrow.class, () -> new Narrow("1"), "has the type int", "Use long, Long,");
    assertThat(Narrow.class.getDeclaredConstructor(String.class).getParameterAnnotations()[0])
        .hasSize(1);
  }

  @Test
  void everyWrongFieldOfAClassIsNamed() {
    assertRefused(Shared.class, Shared::new, "is static");
    assertThatThrownBy(Shared::new).hasMessageContaining("Shared.second has the type char[]");
  }

  @Test
  void aConstantIsRefused() {
    assertRefused(Constant.class, Constant::new, "is a constant", "Remove the initializer");
  }

  @Test
  void anInvalidGeneratorNameIsRefused() {
    assertRefused(Blank.class, () -> new Blank(1), "0 characters");
    assertRefused(Tab.class, () -> new Tab(1), "unprintable");
    assertRefused(Half.class, () -> new Half(1), "unprintable");
    assertRefused(TooLong.class, () -> new TooLong(1), "129 characters");
    assertThat(new Longest(0).id()).isPositive();
  }

  @Test
  void anInterfaceHasNoConstructorButFailsVerification() {
    assertThatThrownBy(() -> SnowflakeIds.verify(Constants.class))
        .hasMessageContaining("Constants.ID is static");
  }

  @Test
  void anEntityThatARedirectedStandardErrorUsesIsStillWoven() {
    record Wrong(@SnowflakeId int id) {}
    record Logged(@SnowflakeId long id, int character) {}
    PrintStream original = System.err;
    System.setErr(
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int character) {
                original.write(new Logged(0, character).character());
              }
            }));
    try {
      assertRefused(Wrong.class, () -> new Wrong(0), "has the type int");
    } finally {
      System.setErr(original);
    }

    assertThat(new Logged(0, 0).id()).isPositive();
  }

  private static void assertRefused(Class<?> type, Runnable constructor, String... words) {
    for (Runnable use : List.<Runnable>of(constructor, () -> SnowflakeIds.verify(type))) {
      assertThatThrownBy(use::run)
          .isInstanceOf(SnowflakeIdException.class)
          .hasMessageStartingWith(type.getName() + ".id")
          .hasMessageContainingAll(words);
    }
  }
}
