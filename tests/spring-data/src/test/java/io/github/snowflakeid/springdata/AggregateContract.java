package io.github.snowflakeid.springdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.springdata.Entities.Basket;
import io.github.snowflakeid.springdata.Entities.Line;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What holds where an entity is stored with its children: under JDBC and MongoDB. */
interface AggregateContract {
  <T> Repo<T> empty(Class<T> type);

  @Test
  default void childrenAreFilledAtInsertAndWhenAddedLater() {
    Repo<Basket> baskets = empty(Basket.class);
    Basket first = baskets.save(new Basket(null, "first", List.of(new Line(null, "tea"))));
    Line tea = first.lines().get(0);
    assertThat(tea.id()).isPositive();
    assertThat(baskets.findAll()).containsExactly(first);

    Basket second =
        baskets.save(new Basket(first.id(), "second", List.of(tea, new Line(null, "milk"))));
    assertThat(second.lines()).startsWith(tea).extracting(Line::id).doesNotContainNull();
    assertThat(baskets.findAll()).containsExactly(second);
  }
}
