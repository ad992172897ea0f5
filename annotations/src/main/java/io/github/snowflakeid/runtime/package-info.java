/** What woven and generated code calls. */
@NullMarked
package io.github.snowflakeid.runtime;

import org.jspecify.annotations.NullMarked;
