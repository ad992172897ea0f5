package shop;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;

public class Coupon {
  @SnowflakeId private model.CouponId id;

  public static void main(String[] args) {
    SnowflakeIds.verify(Coupon.class);
    System.out.println(new Coupon().id.value());
  }
}
