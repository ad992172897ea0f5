/** The agent and {@link io.github.snowflakeid.junit.PredictableIds} in JUnit tests. */
@NullMarked
package io.github.snowflakeid.junit;

import org.jspecify.annotations.NullMarked;
