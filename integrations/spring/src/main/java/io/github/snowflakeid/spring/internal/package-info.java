/** What this jar shares with the starter. Not API. */
@NullMarked
package io.github.snowflakeid.spring.internal;

import org.jspecify.annotations.NullMarked;
