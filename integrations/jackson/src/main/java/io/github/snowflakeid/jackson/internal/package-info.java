/** Not API: what the two modules and the Spring Boot starter share. */
@NullMarked
package io.github.snowflakeid.jackson.internal;

import org.jspecify.annotations.NullMarked;
