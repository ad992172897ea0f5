package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeaverIT {
  private static final List<String> ALLOWED =
      List.of(
          "class X { @SnowflakeId long id; }",
          "class X { @SnowflakeId private Long id; }",
          "class X { @SnowflakeId protected volatile String id; }",
          "class X { @SnowflakeId public transient UUID id; }",
          "class X { @SnowflakeId long id = 0; }",
          "class X { @SnowflakeId final Long id = 0L; }",
          "class X { @SnowflakeId final String id = null; }",
          "class X { @SnowflakeId final long id; { id = 0; } }",
          "class X { @SnowflakeId(deferred = true) long id; }",
          "class X { @SnowflakeId(\" a \\\"$ \\t\") long id; }",
          "class X { @SnowflakeId(\"" + "\\uD83D\\uDE00".repeat(128) + "\") long id; }",
          "record X(@SnowflakeId long id) { X() { this(0); } }");
  private static final List<String> REFUSED =
      List.of(
          "class X { @SnowflakeId int id; }",
          "class X { @SnowflakeId Object id; }",
          "class X { @SnowflakeId long[] id; }",
          "class X<K> { @SnowflakeId K id; }",
          "class X { @SnowflakeId(deferred = true) Integer id; }",
          "class X { @SnowflakeId static long id; }",
          "class X { @SnowflakeId @jakarta.persistence.GeneratedValue long id; }",
          "class X { @SnowflakeId final long id = 0; }",
          "class X { @SnowflakeId final long id = 7; }",
          "class X { @SnowflakeId(deferred = true) final String id = \"\"; }",
          "class X { @SnowflakeId(\" \") long id; }",
          "class X { @SnowflakeId(\"a\\nb\") long id; }",
          "class X { @SnowflakeId(\"a\\uD83D\") UUID id; }",
          "class X { @SnowflakeId(\"" + "n".repeat(129) + "\") long id; }",
          "record X(@SnowflakeId int id) { X() { this(0); } }");

  private final Path core = Machine.jar("annotations");
  @TempDir Path folder;

  @Test
  void processorAndWeaverRefuseTheSameFields() {
    List<String> cases = Stream.concat(ALLOWED.stream(), REFUSED.stream()).toList();
    List<String> sources = new ArrayList<>();
    StringBuilder attempts = new StringBuilder();
    for (int i = 0; i < cases.size(); i++) {
      sources.add(cases.get(i).replace("X", "Case" + i));
      attempts.append(
          "try { new Case" + i + "(); } catch (SnowflakeIdException e) { System.out.println(e); }");
    }
    sources.add(Project.main(attempts.toString()));
    Project project = new Project(folder, 17, sources.toArray(String[]::new));
    String path = Project.path(core, Build.library("jakarta.persistence-api"));

    String byProcessor =
        project.javac("-cp", path, "-processorpath", Machine.jar("processor")).err();
    project.javac("-cp", path, "-proc:none").succeeded();
    String byWeaver = String.join("\n", project.run(project.java().agent()));

    for (String refusals : List.of(byProcessor, byWeaver)) {
      assertThat(
              IntStream.range(0, cases.size())
                  .filter(i -> refusals.contains("Case" + i + ".id "))
                  .mapToObj(cases::get))
          .as(refusals)
          .containsExactlyElementsOf(REFUSED);
    }
  }

  @Test
  void agentAndHelpersTogetherUseOneIdPerField() {
    Project project =
        new Project(
            folder,
            17,
            """
            class Order {
              @SnowflakeId("a") long a;
              @SnowflakeId("b") private Long b;
              @SnowflakeId(value = "c", deferred = true) String c;
              public String toString() { return a + " " + b + " " + c; }
            }
            """,
            "record Paid(@SnowflakeId long id, @SnowflakeId(value = \"d\", deferred = true) long d) {}",
            Project.main(
                """
                System.out.println(new Order());
                System.out.println(OrderIds.assign(new Order()));
                System.out.println(OrderIds.assign(SnowflakeIds.without(Order::new)));
                Paid paid = PaidIds.assign(new Paid(0, 0));
                System.out.println(paid);
                System.out.println(PaidIds.reassign(paid));
                System.out.println(PaidIds.assign(SnowflakeIds.without(() -> new Paid(0, 0))));
                System.out.println(SnowflakeIds.next());
                """));
    project.javac("-cp", core, "-processorpath", Machine.jar("processor")).succeeded();
    assertThat(project.run(project.java().agent()))
        .containsExactly(
            "1 1 null",
            "2 2 1",
            "3 3 2",
            "Paid[id=1, d=1]",
            "Paid[id=2, d=2]",
            "Paid[id=3, d=3]",
            "4");
  }
}
