package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The generators behind names. One made from settings is made again after it is closed. An
 * installed one is not, since the settings may name another store and so repeat its IDs.
 */
public final class Generators {
  private static final Map<String, Generator> BY_NAME = new ConcurrentHashMap<>();

  /** The names that were given to {@link #install}. Its monitor guards every change. */
  private static final Set<String> INSTALLED = new HashSet<>();

  private static volatile @Nullable Generator byDefault;

  private Generators() {}

  public static Generator getDefault() {
    Generator generator = byDefault;
    return generator != null ? generator : resolve(Settings.DEFAULT_NAME);
  }

  public static Generator get(String name) {
    if (name.isEmpty()) {
      return getDefault();
    }
    Generator generator = BY_NAME.get(name);
    return generator != null ? generator : resolve(Settings.generatorName(name));
  }

  public static void install(String rawName, IdGenerator candidate) {
    String name = Settings.generatorName(rawName);
    if (!(candidate instanceof Generator generator)) {
      throw new SnowflakeIdException(
          "Only a generator from IdGenerator.builder() can be installed.");
    }
    if (generator.config.segment && !generator.config.name.equals(name)) {
      throw new SnowflakeIdException(
          "A generator that counts under the name "
              + Text.show(generator.config.name)
              + " cannot serve as "
              + Text.show(name)
              + ". Give that name to its builder.");
    }
    synchronized (INSTALLED) {
      Generator present = BY_NAME.get(name);
      if (present != null && present != generator && !present.isClosed()) {
        throw new SnowflakeIdException(
            "Generator "
                + Text.show(name)
                + " is already in use. Install a generator before the first ID is drawn, or close the"
                + " present one first.");
      }
      INSTALLED.add(name);
      put(name, generator);
    }
  }

  public static void closeAll() {
    for (Generator generator : List.copyOf(BY_NAME.values())) {
      generator.close();
    }
  }

  /** Closes the generators that came from settings, so that their next use reads those again. */
  public static void closeConfigured() {
    Set<Generator> configured = new HashSet<>();
    synchronized (INSTALLED) {
      configured.addAll(BY_NAME.values());
      INSTALLED.forEach(name -> configured.remove(BY_NAME.get(name)));
    }
    configured.forEach(Generator::close);
  }

  // No lock is held while a generator is made: its store's client may wait for a class that
  // another thread is initialising, and that thread may be asking for a generator.
  private static Generator resolve(String name) {
    while (true) {
      Generator present = BY_NAME.get(name);
      if (present != null) {
        return present;
      }
      Generator made = make(name);
      synchronized (INSTALLED) {
        if (!BY_NAME.containsKey(name)) {
          put(name, made);
          return made;
        }
      }
      if (made.config.name.equals(name) && !BY_NAME.containsValue(made)) {
        made.close();
      }
    }
  }

  private static Generator make(String name) {
    Settings settings = Settings.ofSystem(name);
    if (name.equals(Settings.DEFAULT_NAME) || settings.hasOwn()) {
      return Generator.create(new GeneratorConfig(settings, null), Platform.SYSTEM);
    }
    Generator shared = getDefault();
    shared.requireOpen();
    if (shared.config.segment) {
      return Generator.create(
          new GeneratorConfig(name, shared.config.settings, shared.config.provider),
          Platform.SYSTEM);
    }
    if (shared.link.remembers()) {
      define(name, shared);
    }
    return shared;
  }

  /**
   * Catches a name that is a segment elsewhere in the fleet. An outage must not stop it, though.
   */
  private static void define(String name, Generator shared) {
    shared.prepare();
    StoreClient.Task definition =
        new StoreClient.Task() {
          @Override
          public boolean reserve(Store store) {
            shared.link.define(name);
            return false;
          }
        };
    StoreException failure = shared.link.isFailing() ? null : shared.link.probe(definition);
    if (failure != null && failure.isRefusal()) {
      throw failure;
    }
  }

  private static void put(String name, Generator generator) {
    BY_NAME.put(name, generator);
    byDefault = BY_NAME.get(Settings.DEFAULT_NAME);
    generator.onClose(new Sweep());
  }

  /** Forgets the closed generators that settings can make again. */
  private static final class Sweep implements Runnable {
    @Override
    public void run() {
      synchronized (INSTALLED) {
        BY_NAME
            .entrySet()
            .removeIf(e -> e.getValue().isClosed() && !INSTALLED.contains(e.getKey()));
        byDefault = BY_NAME.get(Settings.DEFAULT_NAME);
      }
    }
  }
}
