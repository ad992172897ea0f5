/** Three replicas with the same settings, and no duplicate among them. */
@NullMarked
package io.github.snowflakeid.examples.fleet;

import org.jspecify.annotations.NullMarked;
