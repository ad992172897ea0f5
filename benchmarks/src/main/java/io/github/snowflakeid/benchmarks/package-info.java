/** Speed and memory beside the peers. {@code benchmarks/run} starts it. */
@NullMarked
package io.github.snowflakeid.benchmarks;

import org.jspecify.annotations.NullMarked;
