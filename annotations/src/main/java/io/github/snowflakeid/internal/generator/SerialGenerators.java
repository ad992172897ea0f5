package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The counters of one name's serial numbers. A day adds one, so only the newest are kept open. */
final class SerialGenerators {
  static final int MOST_OPEN = 128;

  final GeneratorConfig config;

  private final Platform platform;
  private final Map<String, Generator> open = new ConcurrentHashMap<>();
  private final Queue<Generator> oldestFirst = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  SerialGenerators(GeneratorConfig config, Platform platform) {
    this.config = config;
    this.platform = platform;
  }

  long next(String counter) {
    while (!closed) {
      try {
        return generator(counter).next();
      } catch (ClosedException dropped) {
        // The store keeps the count, so the next turn goes on from it.
      }
    }
    throw new ClosedException(config.name);
  }

  Generator generator(String counter) {
    Generator present = open.get(counter);
    return present != null ? present : add(counter);
  }

  void close() {
    closed = true;
    trimTo(0);
  }

  private Generator add(String counter) {
    Generator made =
        Generator.create(
            new GeneratorConfig(config.name, config.settings, config.home, counter), platform);
    Generator rival = open.putIfAbsent(counter, made);
    if (rival != null) {
      made.close();
      return rival;
    }
    oldestFirst.add(made);
    trimTo(closed ? 0 : MOST_OPEN);
    return made;
  }

  private void trimTo(int count) {
    for (Generator oldest; open.size() > count && (oldest = oldestFirst.poll()) != null; ) {
      open.remove(oldest.config.counter, oldest);
      oldest.close();
    }
  }
}
