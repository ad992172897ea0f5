package io.github.snowflakeid.internal.entity;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.runtime.Ids;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class WovenCheckTest {
  static class Lookalike {
    @SnowflakeId long id;

    void assign(long[] all) {
      Arrays.fill(all, Ids.orNext(id, ""));
    }
  }

  static class Heir extends Lookalike {}

  /** As the build plugin of 1.0.0 leaves it. */
  static class Unformatted {
    @SnowflakeId(format = "A-{id}")
    String number = Ids.fill("", "");
  }

  record Later(@SnowflakeId(deferred = true) long id) {}

  @Test
  void mentioningTheRuntimeAndAnotherFillIsNoWeaving() {
    assertThat(WovenCheck.fault(Heir.class)).contains("Lookalike.id stays unset", "-javaagent");
  }

  @Test
  void weavingThatDropsAFormatIsAFault() {
    assertThat(WovenCheck.fault(Unformatted.class)).contains("number has a format", "Upgrade");
  }

  @Test
  void aDeferredFieldNeedsNoWeaving() {
    assertThat(WovenCheck.fault(Later.class)).isNull();
  }
}
