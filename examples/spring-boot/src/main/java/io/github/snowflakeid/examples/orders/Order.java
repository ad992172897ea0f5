package io.github.snowflakeid.examples.orders;

import io.github.snowflakeid.SnowflakeId;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order, which has its ID from the moment it is constructed. */
@Entity
@Table(name = "orders")
class Order {
  @Id @SnowflakeId private long id;

  /**
   * Null tells Spring Data that the order is new although it has an ID, so save() is one INSERT.
   */
  @Version private @Nullable Long version;

  private String customer = "";

  @OneToMany(cascade = CascadeType.ALL, fetch = FetchType.EAGER)
  @JoinColumn(name = "order_id", nullable = false, updatable = false)
  @OrderBy("id")
  private List<Line> lines = new ArrayList<>();

  protected Order() {}

  Order(String customer, List<String> products) {
    this.customer = customer;
    products.forEach(product -> lines.add(new Line(product)));
  }

  long id() {
    return id;
  }

  String customer() {
    return customer;
  }

  List<Line> lines() {
    return lines;
  }
}
