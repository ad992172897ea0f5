/** Opening and sharing stores, and the two that need no server. */
@NullMarked
package io.github.snowflakeid.internal.stores;

import org.jspecify.annotations.NullMarked;
