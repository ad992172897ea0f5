/** Makes Hibernate load without using IDs, and fill them at insert. Hibernate finds it itself. */
@NullMarked
package io.github.snowflakeid.hibernate;

import org.jspecify.annotations.NullMarked;
