package io.github.snowflakeid.hibernate;

/** The ways in which an entity becomes a row. */
enum Way {
  PERSIST,
  MERGE,
  STATELESS;

  /** Returns the instance that has the IDs. */
  <T> T insert(Database db, T entity) {
    return switch (this) {
      case PERSIST -> db.persist(entity);
      case MERGE -> db.get(manager -> manager.merge(entity));
      case STATELESS -> {
        db.stateless(session -> session.insert(entity));
        yield entity;
      }
    };
  }
}
