package io.github.snowflakeid.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.SnowflakeIds;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Typed IDs. {@link WeavingIT} runs these in a JVM with the agent. */
class TypedCases {
  private final Counting ids = new Counting();

  record OrderId(long value) {}

  record Boxed(Long value) {}

  record Code(String value) {}

  record Token(UUID value) {}

  static class Base {
    private final long value;

    Base(long value) {
      this.value = value;
    }
  }

  static final class Hidden extends Base {
    @SuppressWarnings("unused") // Woven code calls it.
    private Hidden(long value) {
      super(value);
    }
  }

  static class Order {
    @SnowflakeId private final OrderId id;
    final String label;
    OrderId replaces;

    Order() {
      this(null);
    }

    Order(OrderId id) {
      this.id = id;
      this.label = "order-" + (this.id == null ? "none" : this.id.value());
    }
  }

  record Kinds(
      @SnowflakeId Boxed boxed,
      @SnowflakeId("payments") Code code,
      @SnowflakeId Token token,
      @SnowflakeId Hidden hidden,
      @SnowflakeId(deferred = true) OrderId later) {}

  @Test
  void onlyTheAnnotatedFieldIsFilledAndOnce() {
    Order order = new Order();

    assertThat(order.id).isEqualTo(new OrderId(ids.first()));
    assertThat(order.label).isEqualTo("order-" + ids.first());
    assertThat(order.replaces).isNull();
    assertThat(ids.drawn()).isOne();
    SnowflakeIds.verify(Order.class, Kinds.class);
  }

  @Test
  void aSetIdIsKeptAndOneThatWrapsAnUnsetValueIsReplaced() {
    OrderId given = new OrderId(-7);

    assertThat(new Order(given).id).isSameAs(given);
    assertThat(new Order(new OrderId(0)).id).isEqualTo(new OrderId(ids.first()));
    assertThat(ids.drawn()).isOne();
  }

  @Test
  void everyValueTypeMayBeWrappedByARecordOrAClass() {
    Kinds kinds = new Kinds(new Boxed(null), new Code(""), new Token(null), null, null);

    assertThat(kinds.boxed().value()).isEqualTo(ids.first());
    assertThat(Long.parseLong(kinds.code().value()))
        .isGreaterThanOrEqualTo(Counting.PAYMENTS_START);
    assertThat(kinds.token().value().version()).isEqualTo(7);
    assertThat(((Base) kinds.hidden()).value).isEqualTo(ids.first() + 1);
    assertThat(kinds.later()).isNull();
  }

  @Test
  void withoutLeavesATypedIdUnset() {
    assertThat(SnowflakeIds.without(Order::new).id).isNull();
    assertThat(ids.drawn()).isZero();
  }

  @Test
  void aTypesOwnCheckReachesTheCallerAsItIs() {
    @SuppressWarnings("unused") // Woven code calls the constructor.
    record Small(long value) {
      Small {
        throw new IllegalArgumentException("too large");
      }
    }
    record Row(@SnowflakeId Small id) {}

    assertThatThrownBy(() -> new Row(null))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("too large");
  }

  @Test
  void aTypeThatDoesNotFitFailsEachConstructionWithTheFieldAndTheRule() {
    record Pair(long high, long low) {}
    record Row(@SnowflakeId Pair id) {}

    for (Pair given : new Pair[] {null, new Pair(1, 2)}) {
      assertThatThrownBy(() -> new Row(given))
          .isInstanceOf(SnowflakeIdException.class)
          .hasMessageContainingAll("Row.id has the type", "Pair", "its only field");
    }
  }
}
