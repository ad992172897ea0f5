/** Compile-time checks and generated helpers. Only compilers use this package. */
@NullMarked
package io.github.snowflakeid.processor;

import org.jspecify.annotations.NullMarked;
