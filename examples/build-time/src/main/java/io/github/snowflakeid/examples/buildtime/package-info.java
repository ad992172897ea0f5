/** IDs from constructors that the build has woven. */
@NullMarked
package io.github.snowflakeid.examples.buildtime;

import org.jspecify.annotations.NullMarked;
