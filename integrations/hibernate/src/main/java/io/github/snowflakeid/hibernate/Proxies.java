package io.github.snowflakeid.hibernate;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** Implements interfaces whose signatures differ between Hibernate 6.6 and 7. */
final class Proxies {
  private Proxies() {}

  static <T> T of(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "equals" -> proxy == arguments[0];
                  case "hashCode" -> System.identityHashCode(proxy);
                  case "toString" -> "snowflakeid's " + type.getSimpleName();
                  default -> handler.invoke(proxy, method, arguments);
                }));
  }
}
