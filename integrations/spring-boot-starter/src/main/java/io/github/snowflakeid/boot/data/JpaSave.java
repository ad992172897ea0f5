package io.github.snowflakeid.boot.data;

import io.github.snowflakeid.boot.data.JpaCascades.Link;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.hibernate.type.ComponentType;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * One call of a JPA repository's save. Where that would merge a new entity, this persists it, so
 * that the caller's own objects become the managed ones. It keeps what the merge did for the rest:
 * a stored child is merged, not inserted again, and a new one is inserted under either cascade.
 */
final class JpaSave {
  /** The call's entities, until the first lookup takes them all along. */
  private List<Object> unasked;

  private final Map<EntityKey, Boolean> storedByKey = new HashMap<>();

  JpaSave(List<Object> entities) {
    unasked = entities;
  }

  /** Persists what is new of an entity and its children. Returns false if it must be merged. */
  boolean persistIfNew(SessionImplementor session, Object entity) {
    if (!isOurs(session, entity)) {
      return false;
    }
    List<Object> roots = new ArrayList<>(List.of(entity));
    unasked.stream().filter(other -> isOurs(session, other)).forEach(roots::add);
    unasked = List.of();
    lookUp(session, roots);
    boolean isNew = isNew(session, entity);
    if (isNew || isManaged(session, entity)) {
      new Persist(session).run(entity);
    }
    return isNew;
  }

  /** Asks about the roots and all below them at once, though only new roots need the latter. */
  private void lookUp(SessionImplementor session, List<Object> roots) {
    Set<EntityKey> unknown = new LinkedHashSet<>();
    Walk walk = new Walk();
    roots.forEach(walk::add);
    JpaCascades children =
        new JpaCascades(
            session,
            false,
            (child, link) -> {
              if (Hibernate.isInitialized(child)) {
                walk.add(Hibernate.unproxy(child));
              }
              return child;
            });
    for (Object entity = walk.next(); entity != null; entity = walk.next()) {
      EntityKey key = keyOf(session, entity);
      if (key != null && !storedByKey.containsKey(key) && !wasLoaded(session, entity, key)) {
        unknown.add(key);
      }
      children.visitChildrenOf(entity);
    }
    Set<EntityKey> stored = JpaRows.stored(session, List.copyOf(unknown));
    unknown.forEach(key -> storedByKey.put(key, stored.contains(key)));
  }

  private boolean isNew(SessionImplementor session, Object entity) {
    if (isManaged(session, entity)) {
      return false;
    }
    EntityKey key = keyOf(session, entity);
    return key == null || !(wasLoaded(session, entity, key) || storedByKey.getOrDefault(key, true));
  }

  private static boolean isManaged(SessionImplementor session, Object entity) {
    return session.getPersistenceContextInternal().getEntry(entity) != null;
  }

  /** Whether the session has this key, or the entity has lazy collections from an earlier one. */
  private static boolean wasLoaded(SessionImplementor session, Object entity, EntityKey key) {
    return session.getPersistenceContextInternal().getEntity(key) != null
        || Arrays.stream(key.getPersister().getValues(entity))
            .anyMatch(value -> value instanceof PersistentCollection<?> c && !c.wasInitialized());
  }

  /** Returns null where the entity is new on its face: its key or its version is unset. */
  private static @Nullable EntityKey keyOf(SessionImplementor session, Object entity) {
    EntityPersister persister = session.getEntityPersister(null, entity);
    Object id = persister.getIdentifier(entity, session);
    if (id == null
        || (persister.isVersioned() && persister.getVersion(entity) == null)
        || Newness.of(entity, false, keyNames(persister), id) == Newness.NEW) {
      return null;
    }
    return session.generateEntityKey(id, persister);
  }

  private static boolean isOurs(SessionImplementor session, Object entity) {
    EntityPersister persister =
        session.getFactory().getMappingMetamodel().findEntityDescriptor(entity.getClass());
    if (persister == null) {
      return false;
    }
    Object id = persister.getIdentifier(entity, session);
    Newness newness =
        Newness.of(entity, versionDecides(persister, entity), keyNames(persister), id);
    return newness == Newness.NEW || newness == Newness.ASK_DATABASE;
  }

  /** A primitive version is 0 both before and after the insert, so Spring Data JPA ignores it. */
  private static boolean versionDecides(EntityPersister persister, Object entity) {
    if (!persister.isVersioned()) {
      return false;
    }
    String name = persister.getVersionMapping().getVersionAttribute().getAttributeName();
    Field field = ReflectionUtils.findField(entity.getClass(), name);
    return field == null
        || !field.getType().isPrimitive()
        || ((Number) persister.getVersion(entity)).longValue() != 0;
  }

  private static List<String> keyNames(EntityPersister persister) {
    String name = persister.getIdentifierPropertyName();
    return name != null
        ? List.of(name)
        : List.of(((ComponentType) persister.getIdentifierType()).getPropertyNames());
  }

  /** Hands out each entity once, with no recursion that a long chain could overflow. */
  private static final class Walk {
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> waiting = new ArrayDeque<>();

    void add(Object entity) {
      if (seen.add(entity)) {
        waiting.add(entity);
      }
    }

    @Nullable Object next() {
      return waiting.poll();
    }
  }

  /** Persists the new entities of one graph, whose keys have been looked up. */
  private final class Persist {
    private final SessionImplementor session;
    private final Walk walk = new Walk();

    /** New entities that no cascade would reach, with those that others refer to at the front. */
    private final Deque<Object> toPersist = new ArrayDeque<>();

    private final List<Object> toMerge = new ArrayList<>();

    Persist(SessionImplementor session) {
      this.session = session;
    }

    void run(Object root) {
      walk.add(root);
      if (!isManaged(session, root)) {
        toPersist.add(root);
      }
      List<@Nullable EntityKey> inserted = new ArrayList<>();
      for (Object owner = walk.next(); owner != null; owner = walk.next()) {
        boolean isNew = !isManaged(session, owner);
        if (isNew) {
          inserted.add(keyOf(session, owner));
        }
        new JpaCascades(session, isNew, (child, link) -> sort(child, link, isNew))
            .visitChildrenOf(owner);
      }
      toPersist.forEach(session::persist);
      // Only now, since a stored child may refer to its new parent.
      toMerge.forEach(session::merge);
      inserted.forEach(storedByKey::remove);
    }

    /** Notes what a child needs, and returns the object that a persist may cascade to. */
    private Object sort(Object reference, Link link, boolean ownerIsNew) {
      LazyInitializer proxy = HibernateProxy.extractLazyInitializer(reference);
      if (proxy != null && proxy.isUninitialized()) {
        return session.getReference(proxy.getEntityName(), proxy.getInternalIdentifier());
      }
      Object child = Hibernate.unproxy(reference);
      if (isManaged(session, child)) {
        walk.add(child);
        return reference;
      }
      if (isNew(session, child)) {
        walk.add(child);
        if (!link.persists() || !ownerIsNew) {
          if (link.childFirst()) {
            toPersist.addFirst(child);
          } else {
            toPersist.addLast(child);
          }
        }
        return child;
      }
      if (link.merges()) {
        toMerge.add(child);
      }
      Object id = session.getEntityPersister(null, child).getIdentifier(child, session);
      Object managed = session.find(child.getClass(), id);
      return managed != null ? managed : reference;
    }
  }
}
