/** Weaves ID assignment into constructors: at launch, by attachment or at build time. */
@NullMarked
package io.github.snowflakeid.agent;

import org.jspecify.annotations.NullMarked;
