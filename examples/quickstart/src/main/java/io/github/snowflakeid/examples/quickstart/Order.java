package io.github.snowflakeid.examples.quickstart;

import io.github.snowflakeid.SnowflakeId;

final class Order {
  @SnowflakeId private long id;

  long id() {
    return id;
  }
}
