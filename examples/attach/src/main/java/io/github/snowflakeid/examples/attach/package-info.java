/** IDs from an agent that the program attaches itself. */
@NullMarked
package io.github.snowflakeid.examples.attach;

import org.jspecify.annotations.NullMarked;
