/** What the ORM integrations have in common. It is not API, and may change in any release. */
@NullMarked
package io.github.snowflakeid.internal.orm;

import org.jspecify.annotations.NullMarked;
