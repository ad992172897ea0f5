package io.github.snowflakeid.examples.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Child;
import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShopIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void printsTypedIdsTimesAndOrderNumbersWithNoSetting(int jdk) {
    Child shop = run(Jvm.in(folder).jdk(jdk).agent()).succeeded();

    String id = "[1-9]\\d{18}";
    String line =
        "ORD-\\d{8}-00000[1-3]  OrderId\\[value=" + id + "]  payment " + id + " at 2\\S+Z";
    assertThat(shop.lines()).hasSize(3).allMatch(text -> text.matches(line));
    for (int column : new int[] {0, 1, 3}) {
      assertThat(shop.lines()).map(text -> text.split(" +", -1)[column]).doesNotHaveDuplicates();
    }
  }

  @Test
  void withoutTheAgentItSaysWhatToAdd() {
    Child shop = run(Jvm.in(folder));

    assertThat(shop.exitCode()).isNotZero();
    assertThat(shop.out()).isEmpty();
    assertThat(shop.err()).contains("Order.id", "add -javaagent:snowflakeid-agent.jar");
  }

  private static Child run(Jvm jvm) {
    return jvm.classPath(Machine.locationOf(Shop.class), Machine.jar("annotations"))
        .run(Shop.class.getName());
  }
}
