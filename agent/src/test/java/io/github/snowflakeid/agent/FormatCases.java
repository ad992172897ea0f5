package io.github.snowflakeid.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdFormat;
import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import org.junit.jupiter.api.Test;

/** Formatted IDs. {@link WeavingIT} runs these in a JVM with the agent. */
class FormatCases {
  private final Counting ids = new Counting();

  record OrderNumber(String value) {}

  static class Order {
    @SnowflakeId(format = "订单-{id:12}")
    private final String code;

    @SnowflakeId(value = "orders", format = "ORD-{serial:6}")
    OrderNumber number;

    Order(String code) {
      this.code = code;
    }
  }

  record User(@SnowflakeId(format = "user_{typeid}") String id) {}

  @Test
  void aFormatShapesEachNewIdAndNoGivenOne() {
    SnowflakeIds.verify(Order.class);
    Order unset = SnowflakeIds.without(() -> new Order(""));
    Order first = new Order(null);
    Order second = new Order("given");

    assertThat(unset.code).isEmpty();
    assertThat(first.code).isEqualTo("订单-%012d", ids.first());
    assertThat(second.code).isEqualTo("given");
    assertThat(first.number).isEqualTo(new OrderNumber("ORD-000001"));
    assertThat(second.number).isEqualTo(new OrderNumber("ORD-000002"));
    assertThat(ids.drawn()).isOne();
  }

  @Test
  void aTypeIdDrawsNothingFromTheGenerator() {
    assertThat(IdFormat.of("user_{typeid}").parseUuid(new User(null).id()).version()).isEqualTo(7);
    assertThat(ids.drawn()).isZero();
  }
}
