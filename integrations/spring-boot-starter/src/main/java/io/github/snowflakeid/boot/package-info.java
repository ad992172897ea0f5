/** Spring Boot's auto-configuration: the store, the start-up check, beans, health and meters. */
@NullMarked
package io.github.snowflakeid.boot;

import org.jspecify.annotations.NullMarked;
