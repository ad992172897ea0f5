/** The registry of names, the strategies and their parts. */
@NullMarked
package io.github.snowflakeid.internal.generator;

import org.jspecify.annotations.NullMarked;
