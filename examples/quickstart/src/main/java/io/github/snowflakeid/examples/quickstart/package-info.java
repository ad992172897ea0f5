/** IDs from {@code -javaagent}. */
@NullMarked
package io.github.snowflakeid.examples.quickstart;

import org.jspecify.annotations.NullMarked;
