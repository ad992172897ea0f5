package io.github.snowflakeid.hibernate;

import io.github.snowflakeid.SnowflakeIdException;
import io.github.snowflakeid.SnowflakeIds;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.Version;
import org.hibernate.boot.internal.BootstrapContextImpl;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.metamodel.RepresentationMode;
import org.hibernate.metamodel.internal.StandardEmbeddableInstantiator;
import org.hibernate.metamodel.spi.Instantiator;
import org.hibernate.metamodel.spi.ManagedTypeRepresentationResolver;
import org.hibernate.metamodel.spi.ManagedTypeRepresentationStrategy;
import org.hibernate.proxy.ProxyFactory;
import org.jspecify.annotations.Nullable;

/**
 * Suspends woven constructors while Hibernate itself makes an entity, an embeddable or a proxy.
 *
 * <p>A resolver gives each class a strategy, and the strategy holds its instantiators and its proxy
 * factory. All of these are wrapped, so the application's choice of bytecode provider, persister
 * and instantiator stays in force.
 */
final class Loading implements InvocationHandler {
  private final Object target;
  private final Map<Object, Object> wrapped = new ConcurrentHashMap<>();

  private Loading(Object target) {
    this.target = target;
  }

  static void install(BootstrapContext context) {
    try {
      // Hibernate has an interface for the resolver, but no setting that takes one.
      Field resolver =
          BootstrapContextImpl.class.getDeclaredField("representationStrategySelector");
      resolver.setAccessible(true);
      resolver.set(
          context,
          Proxies.of(ManagedTypeRepresentationResolver.class, new Loading(resolver.get(context))));
    } catch (ReflectiveOperationException e) {
      throw new SnowflakeIdException(
          "snowflakeid-hibernate cannot hook into Hibernate "
              + Version.getVersionString()
              + ". Use Hibernate 6.6 or 7.",
          e);
    }
  }

  @Override
  @SuppressWarnings("NullAway") // It misses that without() may return null.
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) {
    if (method.getName().equals("instantiate") || method.getName().equals("getProxy")) {
      return SnowflakeIds.without(() -> call(method, arguments));
    }
    Object result = call(method, arguments);
    Class<?> type = method.getReturnType();
    if (result == null || !type.isInterface()) {
      return result;
    }
    if (result instanceof ManagedTypeRepresentationStrategy strategy) {
      return strategy.getMode() == RepresentationMode.POJO ? wrap(type, result) : result;
    }
    return result instanceof Instantiator || result instanceof ProxyFactory
        ? wrapped.computeIfAbsent(result, maker -> wrap(type, maker))
        : result;
  }

  private static Object wrap(Class<?> type, Object target) {
    // Hibernate batches the fetches inside an embeddable only if it finds this marker.
    Class<?> face =
        target instanceof StandardEmbeddableInstantiator
            ? StandardEmbeddableInstantiator.class
            : type;
    return Proxies.of(face, new Loading(target));
  }

  private @Nullable Object call(Method method, Object @Nullable [] arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
