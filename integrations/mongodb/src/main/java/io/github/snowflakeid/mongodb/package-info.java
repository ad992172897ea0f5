/** Keeps marks in MongoDB. */
@NullMarked
package io.github.snowflakeid.mongodb;

import org.jspecify.annotations.NullMarked;
