/** Entity IDs: annotate a field with {@link io.github.snowflakeid.SnowflakeId}. */
@NullMarked
package io.github.snowflakeid;

import org.jspecify.annotations.NullMarked;
