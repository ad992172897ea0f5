/**
 * Weaves each class as javac writes it. The compiler finds these classes on the annotation
 * processor path; programs do not call them.
 */
@NullMarked
package io.github.snowflakeid.javac;

import org.jspecify.annotations.NullMarked;
