package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class OrderTest {
  private static final Order EARLY = new Order();

  @Test
  void idsRise() {
    assertTrue(EARLY.id > 0 && new Order().id > EARLY.id);
  }
}
