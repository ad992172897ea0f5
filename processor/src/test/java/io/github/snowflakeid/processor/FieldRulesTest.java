package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldRulesTest {
  private static final String ORDER = "class Order { @SnowflakeId long id; }";

  private final Build build;

  FieldRulesTest(@TempDir Path folder) {
    build = new Build(folder);
  }

  @Test
  void everyErrorIsReportedAtOnceOnItsFieldWithTheFix() {
    assertThat(
            build
                .with("jakarta.persistence-api")
                .generating("class Late { @SnowflakeId byte id; }")
                .diagnose(
                    """
                    class Order {
                      @SnowflakeId int a;
                      @SnowflakeId static long b;
                      @SnowflakeId final long c = 0;
                      @SnowflakeId("x\\ty") long d;
                      @SnowflakeId @jakarta.persistence.GeneratedValue long e;
                      @SnowflakeId(" ") long f;
                      private record Line(
                          @SnowflakeId double g) {}
                    }
                    """,
                    "class Gift extends Order {}",
                    "class Item { @SnowflakeId long id; } class ItemIds {}"))
        .zipSatisfy(
            List.of(
                "Order.java:2 ERROR Order.a has the type int, which cannot hold an ID. Use long,",
                "Order.java:3 ERROR Order.b is static, but an ID belongs to an object. Remove the",
                "Order.java:4 ERROR Order.c is a constant, so javac copies its value into every",
                "Order.java:5 ERROR Order.d's generator name is \"x\\u0009y\", with an unprintable",
                "Order.java:6 ERROR Order.e has both @SnowflakeId and @GeneratedValue. Remove",
                "Order.java:7 ERROR Order.f's generator name is \"\", with 0 characters. Use 1 to",
                "Order.java:9 ERROR Order.Line.g has the type double",
                "Item.java:1 ERROR The helper for Item is named ItemIds, but that name is taken in",
                "Late.java:1 ERROR Late.id has the type byte"),
            (error, start) -> assertThat(error).startsWith(start));
  }

  @Test
  void generatedValueOnTheGetterIsRefusedToo() {
    assertThat(
            build
                .with("jakarta.persistence-api")
                .diagnose(
                    "class Order { @SnowflakeId long id; @jakarta.persistence.GeneratedValue long getId() { return id; } }"))
        .singleElement()
        .asString()
        .contains("Order.id has both");
  }

  @Test
  void badFieldOfACompiledSuperclassIsReportedOnTheSubclass() throws IOException {
    assertThat(
            build
                .withCompiled("class Base { @SnowflakeId int id; }")
                .diagnose("class Order extends Base {}"))
        .singleElement()
        .asString()
        .startsWith("Order.java:1 ERROR Base.id has the type int");
  }

  @Test
  void missingAndCyclicTypesAreLeftToTheCompiler() {
    assertThat(
            build.diagnose(
                "class A extends Missing { @SnowflakeId Absent id; @SnowflakeId(NONE) long x; @SnowflakeId(format = GONE) String y; }"))
        .hasSize(4)
        .allMatch(error -> error.contains("cannot find symbol"));
    assertThat(build.diagnose("class B extends B { @SnowflakeId long id; }"))
        .singleElement()
        .asString()
        .contains("cyclic inheritance");
  }

  @Test
  void compiledClassWithTheHelpersNameIsNotOverwritten() throws IOException {
    assertThat(
            build
                .withCompiled("final class OrderIds { static void assign(long id) {} }")
                .diagnose(ORDER))
        .singleElement()
        .asString()
        .contains("that name is taken");
  }

  @ParameterizedTest
  @ValueSource(strings = {ORDER, "final " + ORDER, "record Order(@SnowflakeId long id) {}"})
  void helperLeftByAnEarlierBuildIsReplaced(String earlier) throws Exception {
    assertThat(
            build
                .keep(build.compile(earlier))
                .run(
                    "return OrderIds.assign(new Order()).key;",
                    "class Order { @SnowflakeId long key; }"))
        .isEqualTo("1");
  }

  @Test
  void twoClassesWithOneHelperNameAreRefusedAlsoAcrossBuilds() throws IOException {
    String nested = "class A { static class B { @SnowflakeId long id; } }";
    String flat = "class A_B { @SnowflakeId long id; }";
    String error =
        "A_B.java:1 ERROR The helper for A_B is named A_BIds, and so is the one for A.B. Rename either class.";
    assertThat(build.diagnose(nested, flat)).containsExactly(error);
    assertThat(build.keep(build.compile(nested)).diagnose(flat)).containsExactly(error);
  }
}
