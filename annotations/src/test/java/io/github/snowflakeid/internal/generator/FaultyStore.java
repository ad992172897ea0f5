package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.stores.MemoryStore;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** A client of a memory store, with faults on the way there and back. */
class FaultyStore implements Store {
  static final Runnable NOTHING = () -> {};
  static final Runnable DOWN =
      () -> {
        throw StoreException.unavailable("The test store is down.");
      };

  Store data;
  volatile Runnable beforeCall = NOTHING;
  Runnable afterWrite = NOTHING;
  final List<Long> amounts = new ArrayList<>();
  int calls;
  int closes;

  FaultyStore() {
    this(empty());
  }

  FaultyStore(Store data) {
    this.data = data;
  }

  static Store empty() {
    return new MemoryStore(UUID.randomUUID().toString());
  }

  @Override
  public long read(String space, String name) {
    return call(() -> data.read(space, name));
  }

  @Override
  public Map<String, Long> readAll(String space) {
    return call(() -> data.readAll(space));
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    if (mark <= expected) {
      throw new AssertionError("A mark must rise, but goes from " + expected + " to " + mark);
    }
    return write(() -> data.compareAndSet(space, name, expected, mark));
  }

  @Override
  public long add(String name, long amount) {
    amounts.add(amount);
    return write(() -> data.add(name, amount));
  }

  @Override
  public String define(String generator, String definition) {
    return call(() -> data.define(generator, definition));
  }

  @Override
  public Map<String, String> definitions() {
    return call(data::definitions);
  }

  @Override
  public void close() {
    closes++;
  }

  final <T> T call(Supplier<T> work) {
    calls++;
    beforeCall.run();
    return work.get();
  }

  final <T> T write(Supplier<T> work) {
    T result = call(work);
    afterWrite.run();
    return result;
  }
}
