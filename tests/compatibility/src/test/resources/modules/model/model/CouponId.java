package model;

public final class CouponId {
  private final long value;

  public CouponId(long value) {
    this.value = value;
  }

  public long value() {
    return value;
  }
}
