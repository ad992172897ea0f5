/** The bits of an ID, the presets and their parser. */
@NullMarked
package io.github.snowflakeid.internal.layout;

import org.jspecify.annotations.NullMarked;
