package io.github.snowflakeid.store;

import java.util.Map;

/**
 * Durable marks of one namespace. A generator raises a mark before it issues anything below it, so
 * uniqueness rests on these rules:
 *
 * <ul>
 *   <li>A write is atomic across all clients, and durable before the call returns.
 *   <li>A write is never sent twice. When its outcome is unknown the call throws.
 *   <li>Every call ends within {@link StoreSettings#timeout}, and a failed call does not spoil the
 *       next: the store reconnects by itself.
 *   <li>Every failure is a {@link StoreException}, with no secret in it or in its causes.
 *   <li>Reads create and change nothing.
 *   <li>Namespaces and names are text of up to 128 characters, compared exactly.
 *   <li>Several generators may call one store at once.
 * </ul>
 *
 * <p>A mark is found by its space and its name. In {@link #SEGMENTS} the name is a generator's and
 * the mark is the last number reserved. Any other space stands for a layout, in up to 128 ASCII
 * characters; there the name is a node in decimal, and the mark is the Unix millisecond at which
 * the reserved time ends. An absent mark is 0.
 */
public interface Store extends AutoCloseable {
  /** The space of the segment strategy's counters. */
  String SEGMENTS = "segment";

  /** Returns one mark, or 0. */
  long read(String space, String name);

  /** Returns all marks of a space by name, in a few round trips however many there are. */
  Map<String, Long> readAll(String space);

  /**
   * Raises a mark to {@code mark}, which is above {@code expected}, if it is {@code expected}.
   *
   * @return whether this very call raised it
   */
  boolean compareAndSet(String space, String name, long expected, long mark);

  /**
   * Raises a counter in {@link #SEGMENTS} by a positive amount.
   *
   * @return the new mark
   * @throws StoreException from {@link StoreException#exhausted} if it would pass {@code
   *     Long.MAX_VALUE}
   */
  long add(String name, long amount);

  /**
   * Stores what a generator's IDs mean, in up to 128 ASCII characters, unless that is stored.
   *
   * @return the definition that is now stored
   */
  String define(String generator, String definition);

  /** Returns the stored definitions by generator. */
  Map<String, String> definitions();

  /** Frees connections and threads. */
  @Override
  void close();
}
