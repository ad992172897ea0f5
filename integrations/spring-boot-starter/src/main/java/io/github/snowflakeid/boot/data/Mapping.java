package io.github.snowflakeid.boot.data;

import io.github.snowflakeid.internal.entity.IdField;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.PersistentProperty;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.data.support.IsNewStrategy;
import org.springframework.data.util.Lazy;

/** A mapping context of JDBC, R2DBC or MongoDB. It hooks each type with IDs when first met. */
final class Mapping {
  /** Names a row, whichever copy of its entity is at hand. */
  record Key(PersistentEntity<?, ?> type, @Nullable Object value) {
    static Key of(PersistentEntity<?, ?> type, Object entity) {
      return new Key(type, type.getIdentifierAccessor(entity).getIdentifier());
    }

    Newness newness(Object entity) {
      PersistentProperty<?> id = type.getIdProperty();
      List<String> names = id == null ? List.of() : List.of(id.getName());
      return Newness.of(entity, type.hasVersionProperty(), names, value);
    }
  }

  private final MappingContext<?, ?> context;
  private final Set<PersistentEntity<?, ?>> met = ConcurrentHashMap.newKeySet();

  Mapping(MappingContext<?, ?> context) {
    this.context = context;
  }

  boolean knows(Class<?> type) {
    return context.hasPersistentEntityFor(type);
  }

  /** Returns a hooked type, or null for what has no mapped fields, such as a raw document. */
  @Nullable PersistentEntity<?, ?> typeOf(Class<?> type) {
    PersistentEntity<?, ?> mapped =
        type.getClassLoader() == null ? null : context.getPersistentEntity(type);
    // Threads that race both hook the type, which is harmless; neither goes on before it is hooked.
    if (mapped != null && !met.contains(mapped)) {
      if (hasIds(mapped)) {
        consultVerdicts(mapped);
        LoadSuspender.suspendCopies(mapped);
      }
      met.add(mapped);
    }
    return mapped;
  }

  /** Returns the key of an object that is known to be an entity. */
  Key keyOf(Object entity) {
    return Key.of(context.getRequiredPersistentEntity(entity.getClass()), entity);
  }

  static boolean hasIds(PersistentEntity<?, ?> type) {
    PersistentProperty<?> id = type.getIdProperty();
    return !IdField.allOf(type.getType()).isEmpty()
        || (id != null && !IdField.allOf(id.getType()).isEmpty());
  }

  private static void consultVerdicts(PersistentEntity<?, ?> type) {
    Lazy<?> strategy = (Lazy<?>) Internals.read(type, "isNewStrategy");
    IsNewStrategy original = (IsNewStrategy) strategy.get();
    IsNewStrategy ours =
        entity -> {
          Key key = Key.of(type, entity);
          return switch (key.newness(entity)) {
            case OWN_RULE, OTHER_KEY -> original.isNew(entity);
            case NEW -> true;
            case ASK_DATABASE -> Verdicts.isNew(key);
          };
        };
    Internals.write(strategy, "value", ours);
  }
}
