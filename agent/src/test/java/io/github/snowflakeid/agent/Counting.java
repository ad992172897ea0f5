package io.github.snowflakeid.agent;

import io.github.snowflakeid.SnowflakeIds;
import io.github.snowflakeid.rigs.Jvm;
import java.nio.file.Path;

/** A JVM whose generators count 1, 2, 3, so that a test sees how many IDs were drawn. */
public final class Counting {
  static final long PAYMENTS_START = 1_000_000_000;

  private final long start = SnowflakeIds.next();

  static Jvm jvm(Path folder, int jdk) {
    return Jvm.in(folder).jdk(jdk).counting().setting("generator.payments.start", PAYMENTS_START);
  }

  /** The first ID drawn after this object was made. */
  public long first() {
    return start + 1;
  }

  /** How many IDs were drawn since then. Asking draws one more. */
  public long drawn() {
    return SnowflakeIds.next() - first();
  }
}
