/** An order service on Spring Boot and Spring Data JPA. */
@NullMarked
package io.github.snowflakeid.examples.orders;

import org.jspecify.annotations.NullMarked;
