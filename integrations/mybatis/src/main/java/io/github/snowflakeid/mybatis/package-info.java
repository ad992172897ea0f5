/** Makes MyBatis and MyBatis-Plus map results without using IDs, and fill them at insert. */
@NullMarked
package io.github.snowflakeid.mybatis;

import org.jspecify.annotations.NullMarked;
