/** ID types, ID fields and their rules. */
@NullMarked
package io.github.snowflakeid.internal.entity;

import org.jspecify.annotations.NullMarked;
