package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.generator.GeneratorConfig;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreProvider;
import io.github.snowflakeid.store.StoreSettings;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;

/** Opens stores. Generators with equal store settings share one, and so its connection. */
public final class Stores {
  private static final class Shared {
    final Object key;
    final Store store;
    int users = 1;

    Shared(Object key, Store store) {
      this.key = key;
      this.store = store;
    }
  }

  private static final List<Shared> OPEN = new ArrayList<>();

  private Stores() {}

  /** Returns the configured store, which goes back through {@link #release}. */
  public static Store open(GeneratorConfig config) {
    Object key = List.of(config.store, config.provider == null ? "" : config.provider);
    synchronized (OPEN) {
      for (Shared shared : OPEN) {
        if (shared.key.equals(key)) {
          shared.users++;
          return shared.store;
        }
      }
    }
    // A provider loads classes, which must not happen under a lock. A race costs one connection.
    Store store =
        config.provider == null ? byUrl(config.store) : config.provider.open(config.store);
    synchronized (OPEN) {
      OPEN.add(new Shared(key, store));
    }
    return store;
  }

  /** Closes a store once its last user has released it. */
  public static void release(Store store) {
    synchronized (OPEN) {
      for (int i = 0; i < OPEN.size(); i++) {
        if (OPEN.get(i).store == store) {
          if (--OPEN.get(i).users > 0) {
            return;
          }
          OPEN.remove(i);
          break;
        }
      }
    }
    store.close();
  }

  public static String scheme(String url) {
    return url.substring(0, Math.max(url.indexOf(':'), 0)).strip().toLowerCase(Locale.ROOT);
  }

  public static List<StoreProvider> providers() {
    List<StoreProvider> providers = new ArrayList<>();
    for (StoreProvider provider :
        ServiceLoader.load(StoreProvider.class, Stores.class.getClassLoader())) {
      providers.add(provider);
    }
    return providers;
  }

  // The built-in stores skip the ServiceLoader, which opens every jar on the class path.
  private static Store byUrl(StoreSettings settings) {
    String url = settings.url();
    String scheme = scheme(url);
    if (url.isEmpty()) {
      return new FileStore(DefaultFolder.folder(), settings);
    }
    if (url.equalsIgnoreCase("memory")) {
      return new MemoryStore(settings.namespace());
    }
    if (scheme.equals("file")) {
      return new FileStore(folder(url.substring(url.indexOf(':') + 1).strip()), settings);
    }
    for (StoreProvider provider : providers()) {
      if (provider.schemes().contains(scheme)) {
        return provider.open(settings);
      }
    }
    throw unknown(url, scheme);
  }

  private static File folder(String path) {
    if (path.isEmpty() || path.indexOf(0) >= 0) {
      throw new SnowflakeIdException(
          "snowflakeid.store is file: with no usable folder. Write it as file:/var/lib/snowflakeid.");
    }
    // No shell expands a tilde there, and a folder named ~ would differ by working directory.
    boolean inHome = path.equals("~") || path.startsWith("~/");
    return inHome
        ? new File(DefaultFolder.home(), path.substring(1))
        : new File(path).getAbsoluteFile();
  }

  private static SnowflakeIdException unknown(String url, String scheme) {
    String artifact = scheme.equals("rediss") ? "redis" : scheme;
    if (List.of("jdbc", "redis", "zookeeper").contains(artifact)) {
      return new SnowflakeIdException(
          "snowflakeid.store is a "
              + scheme
              + ": URL, but that store's jar is missing. Add io.github.snowflakeid:snowflakeid-"
              + artifact
              + " beside snowflakeid-annotations.");
    }
    // What follows a scheme or a separator may be a password.
    String harmless = url.replaceFirst("(?s)[^\\w/.~-].*", "");
    return new SnowflakeIdException(
        "snowflakeid.store is "
            + Text.show(harmless + (harmless.equals(url) ? "" : "..."))
            + ", but it must be file:DIR, jdbc:..., redis://..., rediss://..., zookeeper://... or memory.");
  }
}
