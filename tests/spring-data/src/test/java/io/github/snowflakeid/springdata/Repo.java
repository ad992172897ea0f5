package io.github.snowflakeid.springdata;

import java.util.ArrayList;
import java.util.List;
import org.springframework.data.repository.CrudRepository;
import org.springframework.data.repository.reactive.ReactiveCrudRepository;

/** A blocking or a reactive repository, so that one test serves both. */
record Repo<T>(CrudRepository<T, Object> blocking, ReactiveCrudRepository<T, Object> reactive) {
  T save(T entity) {
    return blocking != null ? blocking.save(entity) : reactive.save(entity).block();
  }

  List<T> saveAll(Iterable<T> entities) {
    return blocking != null
        ? list(blocking.saveAll(entities))
        : reactive.saveAll(entities).collectList().block();
  }

  List<T> findAll() {
    return blocking != null ? list(blocking.findAll()) : reactive.findAll().collectList().block();
  }

  void delete(T entity) {
    if (blocking != null) {
      blocking.delete(entity);
    } else {
      reactive.delete(entity).block();
    }
  }

  Repo<T> emptied() {
    if (blocking != null) {
      blocking.deleteAll();
    } else {
      reactive.deleteAll().block();
    }
    return this;
  }

  private static <T> List<T> list(Iterable<T> all) {
    List<T> list = new ArrayList<>();
    all.forEach(list::add);
    return list;
  }
}
