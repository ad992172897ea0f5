package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.settings.Key;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.stores.ApplicationStore;
import io.github.snowflakeid.internal.stores.BatchStore;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The generators behind names. One made from settings is made again after it is closed. An
 * installed one is not, since the settings may name another store and so repeat its IDs.
 *
 * <p>The monitor guards changes to the maps. It is not held while a generator is made or closed: a
 * store's client may wait for a class that another thread is initialising, and that thread may be
 * asking for an ID.
 */
public final class GeneratorRegistry {
  private static final String DEFAULT = Settings.DEFAULT_NAME;
  private static final String PROBED_SERIAL = BatchStore.SERIAL_PREFIX + "probe";

  private final ConfigResolver resolver;
  private final Map<String, Generator> installed = new ConcurrentHashMap<>();
  private final Map<String, Generator> serving = new ConcurrentHashMap<>();
  private final Map<String, SerialGenerators> serials = new ConcurrentHashMap<>();
  private final Map<String, ZoneId> zones = new ConcurrentHashMap<>();
  private final List<BiConsumer<String, IdGenerator>> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable Generator byDefault;

  /** Counts reloads and drops, so that a generator made from what held before is not kept. */
  private volatile int reloads;

  GeneratorRegistry() {
    resolver = new ConfigResolver(null, null);
  }

  /** Takes the settings by generator name, and the store for names that set none. */
  public GeneratorRegistry(Function<String, Settings> source, ApplicationStore store) {
    resolver = new ConfigResolver(source, store);
  }

  /** Returns a generator that belongs to this registry, and outlives a close or a reload. */
  public IdGenerator generator(String name) {
    return new NamedGenerator(Settings.generatorName(name), this);
  }

  /** Returns a name's settings as they are now, with what it inherits. */
  public Settings settings(String name) {
    return resolver.settings(Settings.generatorName(name), installedConfig(DEFAULT));
  }

  public void install(String rawName, IdGenerator candidate) {
    String name = Settings.generatorName(rawName);
    Generator generator = Generator.behind(candidate);
    if (generator.config.strategy.counts() && !generator.config.name.equals(name)) {
      throw new SnowflakeIdException(
          "A generator that counts under the name "
              + Text.show(generator.config.name)
              + " cannot serve as "
              + Text.show(name)
              + ". Give that name to its builder.");
    }
    synchronized (this) {
      Generator present = serving.get(name);
      if (present == generator) {
        return;
      }
      if (present != null && !present.isClosed()) {
        throw new SnowflakeIdException(
            "Generator "
                + Text.show(name)
                + " is already in use. Install a generator before the first ID is drawn, or close the"
                + " present one first.");
      }
      installed.put(name, generator);
      serve(name, generator);
    }
    announce(name, generator);
    reload();
  }

  /** Reads the settings again, and replaces the generators whose settings have changed. */
  public void reload() {
    synchronized (this) {
      reloads++;
      zones.clear();
    }
    // All are judged before any is dropped, so that a bad value changes nothing.
    Map<String, Generator> outdated = new HashMap<>(serving);
    outdated
        .entrySet()
        .removeIf(e -> !e.getValue().isClosed() && stillServes(e.getKey(), e.getValue()));
    outdated.forEach(this::drop);
    serials.forEach(
        (name, counters) -> {
          if (!config(name).isSameAs(counters.config) && serials.remove(name, counters)) {
            counters.close();
          }
        });
  }

  /** Throws unless the name has its first reservation, and its store answers now. */
  public void verify(String name) {
    open(name).verify(Settings.generatorName(name));
  }

  /** Throws unless the store of the name's serial numbers answers now. */
  public void verifySerials(String name) {
    Generator counter = serials(name).generator(PROBED_SERIAL);
    counter.verify(counter.config.name);
  }

  /** Asks a name's store without waiting. The answer comes, or fails, within {@code timeout}. */
  public CompletableFuture<?> probe(String name) {
    return open(name).probe(Settings.generatorName(name));
  }

  public CompletableFuture<?> probeSerials(String name) {
    Generator counter = serials(name).generator(PROBED_SERIAL);
    return counter.probe(counter.config.name);
  }

  /** The names that have drawn or verified serial numbers. */
  public Set<String> serialNames() {
    return serials.keySet().stream().map(Settings::generatorName).collect(Collectors.toSet());
  }

  /** Tells of each name that has a generator of its own, now and whenever one is made again. */
  public void onGenerator(BiConsumer<String, IdGenerator> listener) {
    listeners.add(listener);
    serving.forEach(
        (name, generator) -> {
          if (isOwnBy(name, generator)) {
            listener.accept(name, generator(name));
          }
        });
  }

  /** Closes the generators that came from settings. Each is made again at its next use. */
  public void close() {
    zones.clear();
    serving.forEach(this::drop);
    serials.forEach(
        (name, counters) -> {
          serials.remove(name, counters);
          counters.close();
        });
  }

  void closeWithInstalled() {
    close();
    installed.values().forEach(Generator::close);
  }

  void close(String name) {
    Generator generator = serving.get(Settings.generatorName(name));
    if (generator != null) {
      generator.close();
      Generators.changed();
    }
  }

  long next() {
    return draw(DEFAULT, byDefault);
  }

  long next(String name) {
    return draw(name, name.isEmpty() ? byDefault : serving.get(name));
  }

  private long draw(String name, @Nullable Generator known) {
    for (Generator generator = known != null ? known : open(name); ; generator = open(name)) {
      try {
        return generator.next();
      } catch (ClosedException e) {
        if (isInstalled(generator)) {
          throw e;
        }
      }
    }
  }

  long[] next(String name, long[] ids) {
    while (true) {
      Generator generator = open(name);
      try {
        return generator.next(ids);
      } catch (ClosedException e) {
        if (isInstalled(generator)) {
          throw e;
        }
      }
    }
  }

  /** Returns the generator that serves a name. It is closed only if it was installed. */
  Generator open(String rawName) {
    String name = Settings.generatorName(rawName);
    while (true) {
      Generator present = serving.get(name);
      if (present != null && (!present.isClosed() || isInstalled(present))) {
        return present;
      }
      int seen = reloads;
      Generator made = make(name);
      if (replace(name, present, made, seen)) {
        announce(name, made);
      } else if (made.config.name.equals(name) && !isInstalled(made)) {
        made.close();
      }
    }
  }

  long nextSerial(String name, String counter) {
    while (true) {
      try {
        return serials(name).next(counter);
      } catch (ClosedException replaced) {
        // The store keeps the count, so the next turn goes on from it.
      }
    }
  }

  SerialGenerators serials(String name) {
    SerialGenerators present;
    while ((present = serials.get(name)) == null) {
      int seen = reloads;
      keep(serials, name, new SerialGenerators(config(name), Platform.SYSTEM), seen);
    }
    return present;
  }

  ZoneId zone(String name) {
    ZoneId zone = zones.get(name);
    if (zone == null) {
      int seen = reloads;
      GeneratorConfig own = installedConfig(Settings.generatorName(name));
      Settings settings = own == null ? settings(name) : own.settings.inheriting(settings(name));
      zone = settings.orDefault(Key.ZONE).zone();
      keep(zones, name, zone, seen);
    }
    return zone;
  }

  private synchronized <T> void keep(Map<String, T> map, String name, T made, int seenReloads) {
    if (reloads == seenReloads) {
      map.putIfAbsent(name, made);
    }
  }

  boolean isInstalled(Generator generator) {
    return installed.containsValue(generator)
        || Generators.PROCESS.installed.containsValue(generator);
  }

  private Generator make(String name) {
    // The source may install generators when it is read.
    resolver.read(name);
    Generator generator = installed(name);
    if (generator != null) {
      return generator;
    }
    GeneratorConfig config = config(name);
    if (isOwn(config)) {
      return Generator.create(config, Platform.SYSTEM);
    }
    Generator shared = open(DEFAULT);
    shared.alsoServe(name, () -> drop(name, shared));
    return shared;
  }

  /** A Snowflake name with no setting of its own shares the default generator. */
  private boolean isOwn(GeneratorConfig config) {
    return config.strategy.counts() || config.name.equals(config.settings.name());
  }

  private boolean stillServes(String name, Generator generator) {
    GeneratorConfig config = config(name);
    return config.isSameAs(generator.config) && isOwn(config) == isOwnBy(name, generator);
  }

  private boolean isOwnBy(String name, Generator generator) {
    return generator.config.name.equals(name) || installed(name) == generator;
  }

  private GeneratorConfig config(String rawName) {
    String name = Settings.generatorName(rawName);
    GeneratorConfig config = installedConfig(name);
    return config != null ? config : resolver.config(name, installedConfig(DEFAULT));
  }

  /** What was installed before a Spring context began serves in that context too. */
  private @Nullable Generator installed(String name) {
    Generator generator = installed.get(name);
    return generator != null ? generator : Generators.PROCESS.installed.get(name);
  }

  private @Nullable GeneratorConfig installedConfig(String name) {
    Generator generator = installed(name);
    return generator == null ? null : generator.config;
  }

  private synchronized boolean replace(
      String name, @Nullable Generator present, Generator made, int seenReloads) {
    if (reloads != seenReloads || serving.get(name) != present) {
      return false;
    }
    serve(name, made);
    return true;
  }

  private void serve(String name, @Nullable Generator generator) {
    Generator before = generator == null ? serving.remove(name) : serving.put(name, generator);
    byDefault = serving.get(DEFAULT);
    if (before != null) {
      Generators.changed();
    }
  }

  private void drop(String name, Generator generator) {
    if (installed(name) != generator) {
      // It is closed first, so that its successor can go on from it.
      if (generator.config.name.equals(name) && !isInstalled(generator)) {
        generator.close();
      }
      synchronized (this) {
        reloads++;
        if (serving.get(name) == generator) {
          serve(name, null);
        }
      }
    }
  }

  private void announce(String name, Generator generator) {
    for (BiConsumer<String, IdGenerator> listener : listeners) {
      if (isOwnBy(name, generator)) {
        listener.accept(name, generator(name));
      }
    }
  }
}
