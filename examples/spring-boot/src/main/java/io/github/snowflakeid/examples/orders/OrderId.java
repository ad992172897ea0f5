package io.github.snowflakeid.examples.orders;

import io.github.snowflakeid.PublicId;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;

/** A number in the database, and a token such as ord_ASdL7O-k6MzHhxvuio8V2MQB in JSON and URLs. */
@Embeddable
@PublicId("ord")
record OrderId(@Column(name = "id") long value) {}
