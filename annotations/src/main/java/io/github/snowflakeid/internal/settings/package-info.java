/** The keys, their sources, and parsing. */
@NullMarked
package io.github.snowflakeid.internal.settings;

import org.jspecify.annotations.NullMarked;
