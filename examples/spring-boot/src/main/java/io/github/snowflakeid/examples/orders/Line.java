package io.github.snowflakeid.examples.orders;

import io.github.snowflakeid.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** One product of an order. Nothing needs its ID before the insert, so that is deferred. */
@Entity
class Line {
  @Id
  @SnowflakeId(deferred = true)
  private long id;

  private String product = "";

  protected Line() {}

  Line(String product) {
    this.product = product;
  }

  public long getId() {
    return id;
  }

  public String getProduct() {
    return product;
  }
}
