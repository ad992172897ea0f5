/** IDs from generated helpers, with no agent and no weaving. */
@NullMarked
package io.github.snowflakeid.examples.helpers;

import org.jspecify.annotations.NullMarked;
