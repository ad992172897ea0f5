/** Keeps marks in a table of PostgreSQL, MySQL, MariaDB or H2. */
@NullMarked
package io.github.snowflakeid.jdbc;

import org.jspecify.annotations.NullMarked;
