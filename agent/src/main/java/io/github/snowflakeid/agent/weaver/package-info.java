/**
 * Bytes in, bytes out: makes the constructors in a class file fill its ID fields. It is not API.
 *
 * <p>This code runs while an application's first classes load, so it uses no lambda, stream or
 * regular expression: the first of each takes milliseconds to link.
 */
@NullMarked
package io.github.snowflakeid.agent.weaver;

import org.jspecify.annotations.NullMarked;
