package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.generator.GeneratorConfig.Home;
import io.github.snowflakeid.internal.settings.Key;
import io.github.snowflakeid.internal.settings.Setting;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.stores.ApplicationStore;
import io.github.snowflakeid.internal.stores.ApplicationStore.Choice;
import io.github.snowflakeid.internal.stores.StoreAddress;
import io.github.snowflakeid.store.StoreProvider;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Works out a name's config. Each value is the first that is set of: the name's own, the one for
 * all names, and the default generator's. A store that none of them sets is the application's
 * database, else the default folder.
 */
final class ConfigResolver {
  /** Null for this process's properties and variables, which spares its launch a lambda. */
  private final @Nullable Function<String, Settings> source;

  private final @Nullable ApplicationStore application;
  private volatile @Nullable Choice chosen;

  ConfigResolver(
      @Nullable Function<String, Settings> source, @Nullable ApplicationStore application) {
    this.source = source;
    this.application = application;
  }

  /** Takes the default generator's config if that generator was installed. */
  Settings settings(String name, @Nullable GeneratorConfig installed) {
    return inherit(read(name), installed);
  }

  /** A name with no setting of its own gets the default generator's settings and store. */
  GeneratorConfig config(String name, @Nullable GeneratorConfig installed) {
    Settings own = read(name);
    if (!name.equals(Settings.DEFAULT_NAME) && !own.hasOwn()) {
      GeneratorConfig shared = installed != null ? installed : config(Settings.DEFAULT_NAME, null);
      return new GeneratorConfig(name, shared.settings, shared.home, null);
    }
    Settings settings = inherit(own, installed);
    Setting url = settings.get(Key.STORE);
    StoreProvider provider = url == null && installed != null ? installed.address.provider() : null;
    boolean explicit = url != null && url.word().equals(StoreAddress.DATASOURCE);
    Choice choice = provider == null && (url == null || explicit) ? choose(explicit) : null;
    StoreAddress address =
        new StoreAddress(settings, choice == null ? provider : choice.provider());
    boolean moved = choice != null || (own.get(Key.STORE) == null && !address.isDefaultFolder());
    StoreAddress formerFolder = moved ? StoreAddress.defaultFolder(own) : null;
    Home home = new Home(address, choice == null ? null : choice.unsharedPlace(), formerFolder);
    return new GeneratorConfig(name, settings, home, null);
  }

  Settings read(String name) {
    return source == null ? Settings.ofSystem(name) : source.apply(name);
  }

  private Settings inherit(Settings own, @Nullable GeneratorConfig installed) {
    if (installed != null) {
      return own.inheriting(installed.settings);
    }
    boolean isDefault = own.name().equals(Settings.DEFAULT_NAME);
    return isDefault ? own : own.inheriting(read(Settings.DEFAULT_NAME));
  }

  /** Asks once, so that all names share the provider and with it the connection. */
  private @Nullable Choice choose(boolean explicit) {
    if (chosen == null && application != null) {
      Choice choice = application.choose(explicit);
      synchronized (this) {
        chosen = chosen == null ? choice : chosen;
      }
    }
    return chosen;
  }
}
