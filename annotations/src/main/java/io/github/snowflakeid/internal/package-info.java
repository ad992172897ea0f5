/** The machinery. Nothing here is API, and any of it may change. */
@NullMarked
package io.github.snowflakeid.internal;

import org.jspecify.annotations.NullMarked;
