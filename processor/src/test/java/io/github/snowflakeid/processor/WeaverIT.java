package io.github.snowflakeid.processor;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Machine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeaverIT {
  private final Path core = Machine.jar("annotations");
  @TempDir Path folder;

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
