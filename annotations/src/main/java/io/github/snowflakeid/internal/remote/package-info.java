/** What the stores on servers have in common. It is not API, and may change in any release. */
@NullMarked
package io.github.snowflakeid.internal.remote;

import org.jspecify.annotations.NullMarked;
