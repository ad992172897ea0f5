package io.github.snowflakeid.hibernate;

import java.util.List;
import org.hibernate.jpa.event.spi.Callback;
import org.hibernate.jpa.event.spi.CallbackDefinition;
import org.hibernate.jpa.event.spi.CallbackType;
import org.hibernate.mapping.PersistentClass;

/** Fills an entity after its own {@code @PrePersist} methods: on persist, merge and cascades. */
final class PrePersistCallback {
  private PrePersistCallback() {}

  static void install(PersistentClass entity, EntityFiller filler) {
    Callback callback =
        Proxies.of(
            Callback.class,
            (proxy, method, arguments) -> {
              if (method.getName().equals("getCallbackType")) {
                return CallbackType.PRE_PERSIST;
              }
              filler.fill(arguments[0], null);
              return true;
            });
    entity.addCallbackDefinitions(List.<CallbackDefinition>of(beans -> callback));
  }
}
