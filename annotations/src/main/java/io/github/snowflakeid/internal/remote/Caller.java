package io.github.snowflakeid.internal.remote;

/**
 * Runs work on a connection, and turns each failure into a {@code StoreException}.
 *
 * @param <C> the connection
 */
public interface Caller<C> {
  /** One call's use of the connection. */
  interface Work<C, T> {
    T apply(C connection) throws Exception;
  }

  <T> T call(Work<C, T> work);

  void close();
}
