package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarningsTest {
  private static final String JPA = "import jakarta.persistence.*; ";
  private static final String ORDER = "class Order { @SnowflakeId long id; }";

  private final Build build;

  WarningsTest(@TempDir Path folder) {
    build = new Build(folder).with("jakarta.persistence-api");
  }

  @Test
  void entitiesThatSpringDataWouldMergeAreWarnedOf() {
    List<String> warnings =
        build
            .with("spring-data-commons", "spring-data-jpa")
            .diagnose(
                JPA
                    + """
                    class All {
                      @Entity class Plain { @Id @SnowflakeId Long id; }
                      @Entity class Primitive { @Id @SnowflakeId long id; @Version long version; }
                      @Entity class Heir extends Base {}
                      @Entity class Getter { @SnowflakeId long id; @Id long getId() { return id; } }
                      class Row { @org.springframework.data.annotation.Id @SnowflakeId long id; }
                      @Entity class Typed { @EmbeddedId @SnowflakeId Key id; record Key(long value) {} }

                      @MappedSuperclass class Base { @Id @SnowflakeId long id; }
                      @Entity class Versioned extends Base { @Version Long version; }
                      @Entity class Deferred { @Id @SnowflakeId(deferred = true) Long id; }
                      @Entity class NotTheKey { @Id Long id; @SnowflakeId long reference; }
                      class VersionedRow extends Row { @org.springframework.data.annotation.Version long v; }
                      interface Knows extends org.springframework.data.domain.Persistable<Long> {}
                      @Entity class Knowing extends Base implements Knows {
                        public Long getId() { return id; }
                        public boolean isNew() { return true; }
                      }
                      @Entity class Quiet { @SuppressWarnings("snowflakeid:merge") @Id @SnowflakeId long id; }
                      @SuppressWarnings({"unused", "snowflakeid:merge"}) @Entity class QuietHeir extends Base {}
                    }
                    """);
    assertThat(lines(warnings)).containsExactly(2, 3, 4, 5, 6, 7);
    assertThat(warnings)
        .allMatch(text -> text.contains("boot-starter") && text.contains("\"snowflakeid:merge\""));
    // Only Hibernate fills a deferred key when the starter is absent.
    assertThat(lines(warnings.stream().filter(text -> text.contains("deferred")).toList()))
        .containsExactly(2, 3, 4, 5, 7);
  }

  @Test
  void withTheStarterOnlyEntitiesOfOtherStoresAreWarnedOf() throws IOException {
    List<String> warnings =
        build
            .with("spring-data-commons", "spring-data-jpa")
            .withCompiled(
                "package io.github.snowflakeid.boot; public class Starter {}",
                "package org.springframework.data.redis.core; public @interface RedisHash {}",
                "package org.springframework.data.mongodb.core.mapping; public @interface Document {}")
            .diagnose(
                """
                import org.springframework.data.annotation.Id; class All {
                  @org.springframework.data.redis.core.RedisHash class Hash { @Id @SnowflakeId Long id; }
                  @org.springframework.data.mongodb.core.mapping.Document class Doc { @Id @SnowflakeId Long id; }
                  class Row { @Id @SnowflakeId Long id; }
                  @jakarta.persistence.Entity class Plain { @jakarta.persistence.Id @SnowflakeId Long id; }
                }
                """);
    assertThat(lines(warnings)).containsExactly(2);
    assertThat(warnings.get(0)).contains("Implement Persistable.").doesNotContain("starter");
  }

  @Test
  void underEclipseLinkTheStarterIsNeitherAdvisedNorTakenForACure() throws IOException {
    List<String> warnings =
        build
            .with("spring-data-commons", "spring-data-jpa")
            .withCompiled(
                "package io.github.snowflakeid.boot; public class Starter {}",
                "package org.eclipse.persistence.jpa; public class PersistenceProvider {}")
            .diagnose(JPA + "@Entity class All { @Id @SnowflakeId Long id; }");
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("Add a @Version Long field")
        .doesNotContain("starter", "deferred");
  }

  @Test
  void aReferenceThroughAWrapperThatFillsItselfIsPointedToTypedIds() {
    List<String> warnings =
        build.diagnose(
            JPA
                + """
                class All {
                  OrderId replaces;
                  record Basket(List<OrderId> orders) {}

                  record OrderId(@SnowflakeId long value) {}
                  OrderId id;
                  @EmbeddedId OrderId key;
                  @SuppressWarnings("snowflakeid:reference") OrderId quiet;
                  record Typed(long value) {}
                  Typed typed;
                  record Paid(@SnowflakeId long id, int cents) {}
                  Paid paid;
                }
                """);
    assertThat(lines(warnings)).containsExactly(2, 3);
    assertThat(warnings)
        .allMatch(text -> text.contains("typed ID") && text.contains("@SnowflakeId OrderId id"));
  }

  @Test
  void jpaWithoutSpringDataGetsNoWarning() {
    assertThat(build.diagnose(JPA + "@Entity class Order { @Id @SnowflakeId long id; }")).isEmpty();
  }

  @Test
  void staticInstancesThatReachTheStoreAreWarnedOf() throws IOException {
    List<String> warnings =
        build
            .withCompiled(ORDER)
            .diagnose(
                """
                class All {
                  static final Order A = new Order();
                  static Order b = make();
                  static final Order C; static { C = make(); }
                  static final List<Order> D = List.of(new Order());
                  static final Order[] E = {new Order()};

                  static Order later;
                  static Order none = null;
                  final Order own = new Order();
                  static final Order PROBE = SnowflakeIds.without(Order::new);
                  static final List<Order> EMPTY = new ArrayList<Order>();
                  static final java.util.function.Supplier<Order> LAZY = () -> new Order();
                  static final Local LOCAL = new Local();
                  static class Local { @SnowflakeId UUID a; @SnowflakeId(deferred = true) long b; @SnowflakeId(format = "{typeid}") String c; }
                  @SuppressWarnings("snowflakeid:static") static final Order QUIET = new Order();
                  @SuppressWarnings("all") interface Quiet { Order A = new Order(); }
                  static Order make() { return new Order(); }
                  enum Kind { A; @SnowflakeId long id; }
                }
                """);
    assertThat(lines(warnings)).containsExactly(2, 3, 4, 5, 6, 19);
    assertThat(warnings).allMatch(text -> text.contains("\"snowflakeid:static\""));
  }

  private static List<Integer> lines(List<String> warnings) {
    assertThat(warnings).allMatch(text -> text.contains(" WARNING "));
    return warnings.stream().map(text -> Integer.valueOf(text.split("[: ]", 3)[1])).toList();
  }
}
