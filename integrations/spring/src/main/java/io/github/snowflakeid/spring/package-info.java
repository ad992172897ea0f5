/** Applies the settings in Spring Boot's configuration. Spring Boot finds it itself. */
@NullMarked
package io.github.snowflakeid.spring;

import org.jspecify.annotations.NullMarked;
