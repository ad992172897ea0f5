package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
import io.github.snowflakeid.internal.stores.Stores;
import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A generator's use of its store: makes the calls, counts them, and tells the operator. */
final class StoreClient {
  /** Work on the store. */
  interface Task {
    /** Returns whether anything was reserved. */
    boolean reserve(Store store);
  }

  private record Message(Level level, String text, boolean once) {}

  static final String LOST_WRITES =
      "found its mark lower than it left it, and goes on above its own IDs. The store has lost"
          + " writes, so other processes may repeat IDs until its marks are raised.";

  final AtomicLong reservations = new AtomicLong();
  final AtomicLong failures = new AtomicLong();

  private final GeneratorConfig config;
  private final Platform platform;
  private final Store store;
  private final List<Message> messages = new ArrayList<>();
  private volatile boolean defined;
  private volatile boolean failing;

  StoreClient(GeneratorConfig config, Platform platform) {
    this.config = config;
    this.platform = platform;
    store = Stores.open(config.address);
  }

  /** Runs a task, and returns its failure or null. A failure counts until the next reservation. */
  @Nullable StoreException call(Task task) {
    StoreException failure = probe(task);
    if (failure != null) {
      failed(failure);
    }
    return failure;
  }

  /** As {@link #call}, for a task that no reservation follows, so a failure leaves no trace. */
  @Nullable StoreException probe(Task task) {
    // Clients give up at once on an interrupted thread.
    boolean interrupted = Thread.interrupted();
    try {
      if (!defined) {
        define(config.name);
        defined = true;
      }
      if (task.reserve(store)) {
        succeeded();
      }
      return null;
    } catch (StoreException e) {
      return e;
    } catch (RuntimeException | LinkageError e) {
      return clientFailure(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Leaves out the message: only a StoreException is known to hold no secret. */
  static StoreException clientFailure(Throwable cause) {
    return StoreException.unavailable(
        "The store's client failed with " + cause.getClass().getName() + ".");
  }

  /** Has a configured store remember what a name's IDs mean, and refuses another meaning. */
  void define(String name) {
    if (config.isDefinedInStore()) {
      Definition definition = config.definition();
      definition.requireSameAs(store.define(name, definition.text()), name);
    }
  }

  boolean isFailing() {
    return failing;
  }

  /** Queues a message that goes on from the generator's name. */
  void say(Level level, String text) {
    synchronized (messages) {
      messages.add(new Message(level, subject() + text, false));
    }
  }

  /** Queues a warning that other generators may have too. */
  void warnOncePerProcess(String text) {
    synchronized (messages) {
      messages.add(new Message(Level.WARNING, text, true));
    }
  }

  /** Logs what is queued. A log handler may create entities, so callers hold nothing meanwhile. */
  void flush() {
    List<Message> due;
    synchronized (messages) {
      due = List.copyOf(messages);
      messages.clear();
    }
    for (Message message : due) {
      if (!message.once() || platform.logged.add(message.text())) {
        platform.log(message.level(), message.text());
      }
    }
  }

  /** The exception for a caller who gets no ID. Its own stack trace shows who asked. */
  SnowflakeIdException noId(@Nullable StoreException failure) {
    if (failure != null && failure.isRefusal()) {
      return new SnowflakeIdException(String.valueOf(failure.getMessage()), failure);
    }
    String text =
        subject()
            + "could reserve nothing within snowflakeid.timeout ("
            + config.timeoutMillis
            + " ms). ";
    return failure == null
        ? new SnowflakeIdException(text + "The store has not answered.")
        : new SnowflakeIdException(text + failure.getMessage(), failure);
  }

  void close() {
    Stores.release(store);
  }

  private String subject() {
    return "Generator " + Text.show(config.name) + " ";
  }

  private void succeeded() {
    if (reservations.incrementAndGet() > 1 && failing) {
      say(Level.INFO, "reaches its store again.");
    }
    failing = false;
  }

  private void failed(StoreException failure) {
    failures.incrementAndGet();
    // Before the first reservation, the caller's exception says it all.
    if (!failing && reservations.get() > 0) {
      say(Level.WARNING, "cannot reserve, and issues what it has left. " + failure.getMessage());
    }
    failing = true;
  }
}
