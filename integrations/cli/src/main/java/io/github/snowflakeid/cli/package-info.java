/** The command line. It is a program, and offers no API. */
@NullMarked
package io.github.snowflakeid.cli;

import org.jspecify.annotations.NullMarked;
