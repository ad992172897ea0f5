/** IDs as text: formats and tokens. */
@NullMarked
package io.github.snowflakeid.internal.text;

import org.jspecify.annotations.NullMarked;
