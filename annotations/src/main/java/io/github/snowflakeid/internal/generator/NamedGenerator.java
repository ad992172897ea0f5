package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.Layout;
import org.jspecify.annotations.Nullable;

/** What an application keeps: it draws from whichever generator serves its name at the time. */
final class NamedGenerator implements IdGenerator {
  final String name;

  /** Null to follow {@link Generators#current}, as constructors do. */
  private final @Nullable GeneratorRegistry registry;

  // What served the name, and what Generators.generator answered, as of Generators.changes().
  private volatile int changes = -1;
  private @Nullable Generator target;
  private IdGenerator exposed = this;

  NamedGenerator(String name, @Nullable GeneratorRegistry registry) {
    this.name = name;
    this.registry = registry;
  }

  GeneratorRegistry registry() {
    return registry != null ? registry : Generators.current();
  }

  /** Returns an installed generator itself, else the handle of the name whose generator serves. */
  IdGenerator exposed() {
    if (changes != Generators.changes()) {
      lookUp();
    }
    return exposed;
  }

  @Override
  public long next() {
    if (GeneratorScope.isActive()) {
      return GeneratorScope.next();
    }
    Generator known = changes == Generators.changes() ? target : null;
    try {
      return (known != null ? known : lookUp()).next();
    } catch (ClosedException e) {
      return registry().next(name);
    }
  }

  @Override
  public long[] next(long[] ids) {
    return GeneratorScope.isActive() ? IdGenerator.super.next(ids) : registry().next(name, ids);
  }

  @Override
  public Layout layout() {
    return registry().open(name).layout();
  }

  @Override
  public Statistics statistics() {
    return registry().open(name).statistics();
  }

  @Override
  public void close() {
    registry().close(name);
  }

  private Generator lookUp() {
    int seen = Generators.changes();
    GeneratorRegistry source = registry();
    Generator found = source.open(name);
    IdGenerator own = source.isInstalled(found) ? found : Generators.handle(found.config.name);
    synchronized (this) {
      if (seen - changes > 0) {
        target = found;
        exposed = own;
        changes = seen;
      }
    }
    return found;
  }
}
