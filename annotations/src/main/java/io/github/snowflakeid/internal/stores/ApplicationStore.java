package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.store.StoreProvider;
import org.jspecify.annotations.Nullable;

/** The application's own database, which serves where no store is set. */
public interface ApplicationStore {
  /**
   * A database.
   *
   * @param unsharedPlace null if replicas share it, else its name in a sentence
   */
  record Choice(StoreProvider provider, @Nullable String unsharedPlace) {}

  /**
   * Returns the database, or null if the application has none.
   *
   * @param explicit whether the settings ask for it, with {@code store=datasource}
   */
  @Nullable Choice choose(boolean explicit);
}
