/** A MyBatis-Plus service before and after its move from ASSIGN_ID. */
@NullMarked
package io.github.snowflakeid.examples.tickets;

import org.jspecify.annotations.NullMarked;
