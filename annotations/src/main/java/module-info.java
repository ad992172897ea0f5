/** Unique, increasing, timestamped IDs for annotated fields. */
@SuppressWarnings("module") // The Spring jar is built after this one.
module io.github.snowflakeid {
  requires static org.jspecify;

  exports io.github.snowflakeid;
  exports io.github.snowflakeid.runtime;
  exports io.github.snowflakeid.store;
  exports io.github.snowflakeid.internal.generator to
      io.github.snowflakeid.spring;
  exports io.github.snowflakeid.internal.settings to
      io.github.snowflakeid.spring;

  // Not API. An integration may be on the class path, which a qualified export cannot reach.
  exports io.github.snowflakeid.internal.orm;
  exports io.github.snowflakeid.internal.remote;

  uses io.github.snowflakeid.store.StoreProvider;
}
