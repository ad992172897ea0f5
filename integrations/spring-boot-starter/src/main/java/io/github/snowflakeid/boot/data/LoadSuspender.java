package io.github.snowflakeid.boot.data;

import io.github.snowflakeid.SnowflakeIds;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.PersistentProperty;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.mapping.model.EntityInstantiator;
import org.springframework.data.mapping.model.EntityInstantiators;
import org.springframework.data.mapping.model.MutablePersistentEntity;
import org.springframework.data.mapping.model.ParameterValueProvider;
import org.springframework.data.mapping.model.PersistentPropertyAccessorFactory;

/** Suspends woven constructors while Spring Data itself makes or copies an object. */
final class LoadSuspender implements EntityInstantiator {
  private final Mapping mapping;
  private final EntityInstantiators original;

  LoadSuspender(Mapping mapping, EntityInstantiators original) {
    this.mapping = mapping;
    this.original = original;
  }

  /**
   * Hooks into the instantiators of JDBC or R2DBC, whose converters take no others. They hand every
   * type to one object, which looks in its cache first.
   */
  static void suspendLoading(Mapping mapping, EntityInstantiators instantiators) {
    EntityInstantiator suspender = new LoadSuspender(mapping, new EntityInstantiators());
    Map<Object, EntityInstantiator> alwaysHits =
        new AbstractMap<>() {
          @Override
          public EntityInstantiator get(@Nullable Object type) {
            return suspender;
          }

          @Override
          public Set<Entry<Object, EntityInstantiator>> entrySet() {
            return Set.of();
          }
        };
    Internals.write(Internals.read(instantiators, "fallback"), "entityInstantiators", alwaysHits);
  }

  @Override
  public <T, E extends PersistentEntity<? extends T, P>, P extends PersistentProperty<P>>
      T createInstance(E type, ParameterValueProvider<P> values) {
    // By class, since the type of an embedded value is a wrapper that cannot be hooked.
    mapping.typeOf(type.getType());
    return SnowflakeIds.without(
        () -> original.getInstantiatorFor(type).<T, E, P>createInstance(type, values));
  }

  /** Setting a property of an immutable object calls its constructor again. */
  static void suspendCopies(PersistentEntity<?, ?> type) {
    PersistentPropertyAccessorFactory original =
        Internals.require(type, PersistentPropertyAccessorFactory.class);
    ((MutablePersistentEntity<?, ?>) type)
        .setPersistentPropertyAccessorFactory(
            new PersistentPropertyAccessorFactory() {
              @Override
              public <T> PersistentPropertyAccessor<T> getPropertyAccessor(
                  PersistentEntity<?, ?> owner, T bean) {
                return new SuspendingAccessor<>(original.getPropertyAccessor(owner, bean));
              }

              @Override
              public boolean isSupported(PersistentEntity<?, ?> owner) {
                return original.isSupported(owner);
              }
            });
  }

  private record SuspendingAccessor<T>(PersistentPropertyAccessor<T> original)
      implements PersistentPropertyAccessor<T> {
    @Override
    public void setProperty(PersistentProperty<?> property, @Nullable Object value) {
      SnowflakeIds.without(
          () -> {
            original.setProperty(property, value);
            return original;
          });
    }

    @Override
    public @Nullable Object getProperty(PersistentProperty<?> property) {
      return original.getProperty(property);
    }

    @Override
    public T getBean() {
      return original.getBean();
    }
  }
}
