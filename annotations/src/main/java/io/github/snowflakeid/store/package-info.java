/** The interface that a store of marks implements. */
@NullMarked
package io.github.snowflakeid.store;

import org.jspecify.annotations.NullMarked;
