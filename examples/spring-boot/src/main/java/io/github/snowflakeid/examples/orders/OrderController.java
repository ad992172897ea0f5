package io.github.snowflakeid.examples.orders;

import static com.fasterxml.jackson.annotation.JsonFormat.Shape.STRING;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Takes and shows orders. IDs go out as strings, since JavaScript rounds numbers above 2^53. */
@RestController
class OrderController {
  record Request(@Nullable String customer, @Nullable List<String> products) {}

  record LineJson(@JsonFormat(shape = STRING) long id, String product) {}

  record OrderJson(@JsonFormat(shape = STRING) long id, String customer, List<LineJson> lines) {
    static OrderJson of(Order order) {
      return new OrderJson(
          order.id(),
          order.customer(),
          order.lines().stream().map(line -> new LineJson(line.id(), line.product())).toList());
    }
  }

  private final Orders orders;

  OrderController(Orders orders) {
    this.orders = orders;
  }

  @PostMapping("/orders")
  ResponseEntity<OrderJson> place(@RequestBody Request request) {
    if (request.customer() == null || request.products() == null) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "Give a customer and products.");
    }
    Order order = orders.save(new Order(request.customer(), request.products()));
    return ResponseEntity.created(URI.create("/orders/" + order.id())).body(OrderJson.of(order));
  }

  @GetMapping("/orders/{id}")
  ResponseEntity<OrderJson> show(@PathVariable long id) {
    return ResponseEntity.of(orders.findById(id).map(OrderJson::of));
  }
}
