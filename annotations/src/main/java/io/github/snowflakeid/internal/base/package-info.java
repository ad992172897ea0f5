/** Clocks, threads, waits through an interrupt, log-once, and the rules for users' text. */
@NullMarked
package io.github.snowflakeid.internal.base;

import org.jspecify.annotations.NullMarked;
