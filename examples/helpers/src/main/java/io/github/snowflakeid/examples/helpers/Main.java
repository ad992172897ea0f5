package io.github.snowflakeid.examples.helpers;

/** Assigns IDs with the helpers that the processor writes for a class and a record. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Order order = OrderIds.assign(new Order());
    Payment payment = PaymentIds.assign(new Payment(0, order.id(), 250));
    Payment retry = PaymentIds.reassign(payment);

    System.out.println("order " + order.id());
    System.out.println("payment " + payment.id() + " for " + payment.orderId());
    System.out.println("retry " + retry.id() + " for " + retry.orderId());
  }
}
