/**
 * IDs in JSON. Register the module for your Jackson; the Spring Boot starter does it for you.
 *
 * <ul>
 *   <li>A {@code @SnowflakeId} field and a typed ID are written as strings, since JavaScript rounds
 *       a 64-bit number. They are read from strings or whole numbers.
 *   <li>A {@code @PublicId} is written as its prefix and token, and read from nothing else.
 *   <li>Reading draws no ID: what the JSON leaves out stays unset.
 * </ul>
 *
 * <p>The modules are not offered to {@code findAndRegisterModules}. Hibernate calls that for its
 * JSON columns, which would then hold tokens that a retired key makes unreadable.
 */
@NullMarked
package io.github.snowflakeid.jackson;

import org.jspecify.annotations.NullMarked;
