package io.github.snowflakeid.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How classes reach the JVM. {@link WeavingIT} runs these in a JVM with the agent. */
class LoaderCases {
  public static class Order implements LongSupplier {
    @SnowflakeId private long id;

    @Override
    public long getAsLong() {
      return id;
    }
  }

  @Test
  void aClassWithNoFileIsWovenAndVerified() throws Exception {
    Class<?> type = Sources.define(Sources.fileOf(Order.class));

    SnowflakeIds.verify(type);
    assertThat(((LongSupplier) type.getConstructor().newInstance()).getAsLong()).isPositive();
  }

  @Test
  @Timeout(120)
  void theAgentKeepsNoLoaderAlive() throws Exception {
    WeakReference<ClassLoader> loader = usedLoader();
    while (loader.get() != null) {
      System.gc();
      Thread.sleep(10);
    }
  }

  @Test
  void anUnreadableClassFailsToLoad() throws IOException {
    byte[] file = Sources.fileOf(Order.class);
    file[10] = 99; // The first constant's tag, as from some later Java.

    assertThatThrownBy(() -> Sources.define(file))
        .isInstanceOf(ClassFormatError.class)
        .hasMessageContaining("Truncated");
  }

  @Test
  void aHiddenClassPassesNoAgentAndFailsVerification() throws Exception {
    Class<?> hidden =
        MethodHandles.lookup().defineHiddenClass(Sources.fileOf(Order.class), true).lookupClass();

    assertThatThrownBy(() -> SnowflakeIds.verify(hidden)).hasMessageContaining("is not woven");
  }

  private static WeakReference<ClassLoader> usedLoader() throws Exception {
    Class<?> type = Sources.define(Sources.fileOf(Order.class));
    assertThat(((LongSupplier) type.getConstructor().newInstance()).getAsLong()).isPositive();
    return new WeakReference<>(type.getClassLoader());
  }
}
