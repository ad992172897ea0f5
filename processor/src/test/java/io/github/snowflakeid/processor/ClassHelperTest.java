package io.github.snowflakeid.processor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassHelperTest {
  private final Build build;

  ClassHelperTest(@TempDir Path folder) {
    build = new Build(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "private", "final", "private final"})
  void assignFillsOnlyWhatIsUnsetAndReassignReplacesAll(String modifiers) throws Exception {
    String order =
        """
        package shop;
        class Order {
          @SnowflakeId("a") MODIFIERS long a;
          @SnowflakeId("b") MODIFIERS Long b;
          @SnowflakeId(value = "c", deferred = true) MODIFIERS String c;
          @SnowflakeId MODIFIERS UUID d;
          Order(long a, Long b, String c, UUID d) { this.a = a; this.b = b; this.c = c; this.d = d; }
          public String toString() { return a + " " + b + " " + c + " v" + d.version(); }
        }
        """;
    assertThat(
            build.run(
                """
                Order empty = new Order(0, null, null, null);
                Order set = new Order(70, 80L, "90", UUID.randomUUID());
                return List.of(
                    OrderIds.assign(empty) == empty,
                    OrderIds.assign(empty),
                    OrderIds.assign(new Order(0, 0L, "", null)),
                    OrderIds.assign(set).toString(),
                    OrderIds.reassign(set));
                """,
                order.replace("MODIFIERS", modifiers)))
        .isEqualTo("[true, 1 1 1 v7, 2 2 2 v7, 70 80 90 v4, 3 3 3 v7]");
  }

  @Test
  void helperDrawsFromTheFacadesGeneratorsAlsoInsideWithout() throws Exception {
    assertThat(
            build.run(
                """
                SnowflakeIds.next();
                Order order = SnowflakeIds.without(() -> OrderIds.assign(new Order()));
                return List.of(order.id, order.ref, SnowflakeIds.generator("refs").next());
                """,
                "class Order { @SnowflakeId long id; @SnowflakeId(\" refs \") long ref; }"))
        .isEqualTo("[2, 1, 2]");
  }

  @Test
  void classWithNoAnnotationGetsAHelperForFieldsOfACompiledSuperclass() throws Exception {
    build.withCompiled(
        "package lib; class Root { @SnowflakeId private long a; long a() { return a; } @SnowflakeId public long b; }",
        """
        package lib;
        public class Base extends Root {
          @SnowflakeId protected long c;
          @SnowflakeId long d;
          public String toString() { return new TreeSet<>(List.of(a(), b, c, d)).toString(); }
        }
        """);
    assertThat(
            build
                .keep(build.compile("package shop; final class Order extends lib.Base {}"))
                .run(
                    "return OrderIds.reassign(OrderIds.assign(new Order()));",
                    "package shop; class Other {}"))
        .isEqualTo("[5, 6, 7, 8]");
  }

  @Test
  void hiddenFieldsEachGetAnIdAndAnUnannotatedOneGetsNone() throws Exception {
    assertThat(
            build.run(
                """
                Leaf leaf = LeafIds.assign(new Leaf());
                Both both = BothIds.assign(new Both());
                return List.of(((Root<?>) leaf).id, ((Middle) leaf).id, leaf.id, ((Root<?>) both).id);
                """,
                "class Root<X> { @SnowflakeId long id; }",
                "class Middle extends Root<String> { @SnowflakeId String id; }",
                "class Leaf extends Middle { long id; }",
                "interface Constants { long id = 9; }",
                "class Both extends Root<String> implements Constants {}"))
        .isEqualTo("[1, 2, 0, 3]");
  }

  @Test
  void packagePrivateFieldInheritedThroughAnotherPackageIsFilled() throws Exception {
    assertThat(
            build.run(
                "return ((Root) LeafIds.assign(new Leaf())).id;",
                "package a; public class Root { @SnowflakeId long id; public Root() {} }",
                "package b; public class Middle extends a.Root { public Middle() {} }",
                "package a; class Leaf extends b.Middle {}"))
        .isEqualTo("1");
  }

  @Test
  void superclassHelperFillsWhatASubclassAddsAndKeepsItsType() throws Exception {
    assertThat(
            build.run(
                """
                Gift gift = OrderIds.reassign(OrderIds.assign(new Gift()));
                var anonymous = OrderIds.assign(new Order() { @SnowflakeId("more") long more; });
                return List.of(gift.id, gift.card, anonymous.id, anonymous.more);
                """,
                "class Order { @SnowflakeId long id; }",
                "class Gift extends Order { @SnowflakeId(\"cards\") Long card; }"))
        .isEqualTo("[2, 2, 3, 1]");
  }

  @Test
  void fieldThatASuperclassGainsAfterCompilationIsFilled() throws Exception {
    build
        .withCompiled("class Base {}")
        .run(
            "return OrderIds.assign(new Order());",
            "final class Order extends Base { @SnowflakeId long id; }");
    build.withCompiled(
        "class Base { @SnowflakeId(\"late\") private long late; public String toString() { return \"late \" + late; } }");
    assertThat(build.call("Check")).isEqualTo("late 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"int", "static long"})
  void badFieldOfALocalSubclassIsRefusedByName(String type) {
    assertThatThrownBy(
            () ->
                build.run(
                    "class Local extends Order { @SnowflakeId "
                        + type
                        + " bad; } return OrderIds.assign(new Local());",
                    "class Order { @SnowflakeId long id; }"))
        .cause()
        .hasMessageContaining("Local.bad ");
  }

  @Test
  void genericNestedAndInnerClassesKeepTheirTypes() throws Exception {
    assertThat(
            build.run(
                """
                Box<String> box = BoxIds.assign(new Box<String>());
                Box<String>.Lid<Long> lid = Box_LidIds.assign(box.new Lid<Long>());
                Box<String>.Tag tag = Box_TagIds.assign(box.new Tag());
                return List.of(box.id, lid.id, tag.id, Box_Api_RowIds.assign(new Box.Api.Row()).id);
                """,
                """
                final class Box<X extends Comparable<X>> {
                  @SnowflakeId long id;
                  class Lid<Y> { @SnowflakeId long id; }
                  final class Tag { @SnowflakeId long id; }
                  interface Api { class Row { @SnowflakeId long id; } }
                }
                """))
        .isEqualTo("[1, 2, 3, 4]");
  }

  @Test
  void classThatCannotBeNamedGetsNoHelperButItsSubclassDoes() throws Exception {
    String outer =
        """
        class Outer {
          private static class Hidden {
            @SnowflakeId long id;
            static class Deeper { @SnowflakeId long id; }
            public String toString() { return "id " + id; }
          }
          static class Shown<X extends Hidden> extends Hidden {}
          Object anonymous = new Object() { @SnowflakeId long id; };
          void method() { class Local { @SnowflakeId long id; } }
        }
        """;
    assertThat(build.compile(outer).generatedSourceFiles())
        .singleElement()
        .matches(file -> file.getName().endsWith("/Outer_ShownIds.java"));
    assertThat(build.run("return Outer_ShownIds.assign(new Outer.Shown<>());", outer))
        .isEqualTo("id 1");
  }

  @Test
  void typedAndFormattedIdsAreFilledAndAFormatsLiteralStaysText() throws Exception {
    assertThat(
            build
                .withCompiled("public record Key(long value) {}")
                .run(
                    """
                    Order order = OrderIds.assign(OrderIds.assign(new Order()));
                    return order + " " + OrderIds.reassign(order);
                    """,
                    """
                    final class Order {
                      @SnowflakeId Key id = new Key(0);
                      @SnowflakeId(value = "codes", format = "\\"); $L */ \\\\-{id:3}") String code;
                      Key replaces;
                      public String toString() { return id.value() + " " + code + " " + replaces; }
                    }
                    """))
        .isEqualTo("1 \"); $L */ \\-001 null 2 \"); $L */ \\-002 null");
  }

  @Test
  void enumConstantsAreFilled() throws Exception {
    assertThat(
            build.run(
                "return List.of(KindIds.assign(Kind.A).id, KindIds.assign(Kind.B).id);",
                "enum Kind { A, B {}; @SnowflakeId(deferred = true) long id; }"))
        .isEqualTo("[1, 2]");
  }

  @Test
  void deprecatedAndAuxiliaryClassesCauseNoWarning() throws Exception {
    assertThat(
            build.run(
                """
                return List.of(
                    Old_InnerIds.assign(new Old.Inner()).id, AgingIds.assign(new Aging()).id,
                    GuestIds.assign(new Guest()).id, Guest_NoteIds.assign(new Guest.Note<>(0, "x")),
                    GoneIds.assign(new Gone(0)));
                """,
                "@Deprecated(forRemoval = true) class Old { static class Inner { @SnowflakeId long id; } }",
                "class Aging { @Deprecated @SnowflakeId long id; }",
                "record Gone(@SnowflakeId long id) { @Deprecated public long id() { return id; } }",
                "class Host {} class Guest { @SnowflakeId long id; record Note<X>(@SnowflakeId long id, X x) {} }"))
        .isEqualTo("[1, 2, 3, Note[id=4, x=x], Gone[id=5]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "package entity;"})
  void classesMayHaveNamesThatHelpersUse(String pack) throws Exception {
    List<String> names = List.of("T", "Ids", "Field", "Map", "Module", "Class", "Long", "Override");
    String body = " { @SnowflakeId private long a; @SnowflakeId java.lang.Long $b; }";
    String calls =
        names.stream().map(n -> n + "Ids.reassign(new " + n + "()).$b").collect(joining(","));
    assertThat(
            build.run(
                "return List.of(" + calls + ");",
                names.stream().map(name -> pack + "class " + name + body).toArray(String[]::new)))
        .isEqualTo("[1, 3, 5, 7, 9, 11, 13, 15]");
  }

  @Test
  void generatorNameStaysText() throws Exception {
    String literal = "\"a\\\"); $L $$ */ \\\\u000a 订单 \\uD83D\\uDE00\"";
    String order = "class Order$ { @SnowflakeId(" + literal + ") long id; }";
    assertThat(Build.sourceOf(build.compile(order), "Order$Ids")).matches("\\p{ASCII}+");
    assertThat(
            build.run(
                "SnowflakeIds.generator("
                    + literal
                    + ").next(); return Order$Ids.assign(new Order$()).id;",
                order))
        .isEqualTo("2");
  }

  @Test
  void typesGeneratedInALaterRoundAreWaitedFor() throws Exception {
    build.generating(
        "package gen; public class Base { @SnowflakeId public long id; public Base() {} public static final String NAME = \"late\"; }");
    assertThat(
            build.run(
                """
                SnowflakeIds.generator("late").next();
                Order order = OrderIds.assign(new Order());
                return List.of(
                    order.id, order.own, gen.BaseIds.assign(new gen.Base()).id,
                    NamedIds.assign(new Named()).id, PairIds.assign(new Pair<>(0, order)).id());
                """,
                "import gen.Base; class Order extends Base { @SnowflakeId long own; }",
                "class Named { @SnowflakeId(gen.Base.NAME) long id; }",
                "import gen.Base; record Pair<X extends Base>(@SnowflakeId long id, X x) {}"))
        .isEqualTo("[1, 2, 3, 2, 4]");
  }
}
