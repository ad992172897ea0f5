package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.Layout;
import org.jspecify.annotations.Nullable;

/** What an application keeps: it draws from whichever generator serves its name at the time. */
final class NamedGenerator implements IdGenerator {
  final String name;

  /** Null to follow {@link Generators#current}, as constructors do. */
  private final @Nullable GeneratorRegistry registry;

  NamedGenerator(String name, @Nullable GeneratorRegistry registry) {
    this.name = name.equals("default") ? "" : name;
    this.registry = registry;
  }

  GeneratorRegistry registry() {
    return registry != null ? registry : Generators.current();
  }

  @Override
  public long next() {
    return GeneratorScope.isActive() ? GeneratorScope.next() : registry().next(name);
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
}
