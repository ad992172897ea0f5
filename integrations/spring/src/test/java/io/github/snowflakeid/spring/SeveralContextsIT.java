package io.github.snowflakeid.spring;

import static io.github.snowflakeid.spring.Contexts.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIds;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;

final class SeveralContextsIT {
  /** The recipe for a store that has no URL. */
  static final class Installing {
    Installing(@Value("${installed.node}") int node) {
      SnowflakeIds.install(IdGenerator.builder().store("memory").node(node).build());
    }
  }

  static final class Late implements DisposableBean {
    long node;

    @Override
    public void destroy() {
      node = node();
    }
  }

  static final class Broken {
    Broken() {
      throw new IllegalStateException("broken");
    }
  }

  @RegisterExtension final Contexts contexts = new Contexts();

  @Test
  void theLatestWithSettingsServesAndThePreviousOneAfterItCloses() {
    contexts.start("snowflakeid.node=1");
    ConfigurableApplicationContext second = contexts.start("snowflakeid.node=2");
    assertThat(node()).isEqualTo(2);
    second.close();
    assertThat(node()).isEqualTo(1);
  }

  @Test
  void aContextWithoutSettingsUndoesNone() {
    contexts.start("snowflakeid.node=1");
    ConfigurableApplicationContext bare = contexts.start();
    assertThat(node()).isEqualTo(1);
    bare.close();
    assertThat(node()).isEqualTo(1);
  }

  @Test
  void aContextThatRepeatsTheSettingsServesOnlyAfterTheFirst() {
    ConfigurableApplicationContext first =
        contexts.builder(Installing.class, "snowflakeid.node=1", "installed.node=8").run();
    contexts.start("snowflakeid.node=1");
    assertThat(node()).isEqualTo(8);
    first.close();
    contexts.start();
    assertThat(node()).isEqualTo(1);
  }

  @Test
  void aContextThatFailsToStartLeavesTheLiveOneInCharge() {
    contexts.start("snowflakeid.node=1");
    assertThatThrownBy(contexts.builder(Broken.class, "snowflakeid.node=2")::run)
        .hasRootCauseMessage("broken");
    assertThat(node()).isEqualTo(1);
  }

  @Test
  void eachContextCanInstallItsOwnGeneratorWhileAnotherIsInUse() {
    contexts.builder(Installing.class, "installed.node=1").run();
    assertThat(node()).isEqualTo(1);
    ConfigurableApplicationContext second =
        contexts.builder(Installing.class, "installed.node=2").run();
    assertThat(node()).isEqualTo(2);
    second.close();
    assertThat(node()).isEqualTo(1);
  }

  @Test
  void aChildWithSettingsOfItsOwnKeepsWhatItsParentInstalled() {
    ConfigurableApplicationContext parent =
        contexts.builder(Installing.class, "installed.node=4").run();
    contexts.builder(Contexts.Empty.class, "snowflakeid.zone=Asia/Tokyo").parent(parent).run();
    assertThat(node()).isEqualTo(4);
  }

  @Test
  void aBeanThatShutsDownStillHasItsContextsSettings() {
    ConfigurableApplicationContext context =
        contexts.builder(Late.class, "snowflakeid.node=12").run();
    Late late = context.getBean(Late.class);
    context.close();
    assertThat(late.node).isEqualTo(12);
  }

  @Test
  void anApplicationThatHasEndedGoesOnCountingInItsOwnStore() {
    String[] settings = {
      "snowflakeid.strategy=segment", "snowflakeid.start=900", "snowflakeid.namespace=ended"
    };
    ConfigurableApplicationContext application =
        CompletableFuture.supplyAsync(() -> contexts.start(settings)).join();
    long before = SnowflakeIds.next();
    application.close();
    assertThat(SnowflakeIds.next()).isBetween(before + 1, before + 1_000_000);
  }

  @Test
  void aUnitTestAfterAClosedTestContextGetsIdsWithoutItsStore() {
    contexts.start("snowflakeid.store=gone:").close();
    assertThat(SnowflakeIds.next()).isPositive();
  }
}
