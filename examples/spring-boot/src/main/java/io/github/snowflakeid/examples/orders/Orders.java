package io.github.snowflakeid.examples.orders;

import org.springframework.data.jpa.repository.JpaRepository;

/** The stored orders. */
interface Orders extends JpaRepository<Order, OrderId> {}
