package io.github.snowflakeid.hibernate;

import static java.util.Objects.requireNonNull;

import io.github.snowflakeid.SnowflakeIds;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.boot.internal.MetadataImpl;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.SessionFactoryBuilderImplementor;
import org.hibernate.boot.spi.SessionFactoryBuilderService;
import org.hibernate.metamodel.RepresentationMode;
import org.hibernate.metamodel.internal.StandardEmbeddableInstantiator;
import org.hibernate.metamodel.spi.Instantiator;
import org.hibernate.metamodel.spi.ManagedTypeRepresentationResolver;
import org.hibernate.metamodel.spi.ManagedTypeRepresentationStrategy;
import org.hibernate.proxy.ProxyFactory;
import org.hibernate.service.spi.ServiceBinding;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Suspends woven constructors while Hibernate itself makes an entity, an embeddable or a proxy.
 *
 * <p>The bootstrap context has a resolver, which gives each class a strategy, which holds its
 * instantiators and its proxy factory. All of these are wrapped, so the application's choice of
 * bytecode provider, persister and instantiator stays in force.
 */
final class LoadSuspender implements InvocationHandler {
  private final Object target;
  private final Map<Object, Object> wrapped = new ConcurrentHashMap<>();

  private LoadSuspender(Object target) {
    this.target = target;
  }

  /**
   * Hibernate has no setting that takes a resolver, but a service hands the context to the session
   * factory. It is wrapped before its first use, after which the registry would not look again.
   */
  static void install(BootstrapContext context) {
    ServiceBinding<SessionFactoryBuilderService> binding =
        requireNonNull(
            ((ServiceRegistryImplementor) context.getServiceRegistry())
                .locateServiceBinding(SessionFactoryBuilderService.class));
    SessionFactoryBuilderService service = binding.getService();
    if (service == null) {
      service =
          binding
              .getLifecycleOwner()
              .initiateService(requireNonNull(binding.getServiceInitiator()));
    }
    if (!(service instanceof ContextWrapper)) {
      binding.setService(new ContextWrapper(service));
    }
  }

  /** One registry may serve several session factories, of which only some map IDs. */
  private record ContextWrapper(SessionFactoryBuilderService service)
      implements SessionFactoryBuilderService {
    @Override
    public SessionFactoryBuilderImplementor createSessionFactoryBuilder(
        MetadataImpl metadata, BootstrapContext context) {
      boolean mapsIds = !new EntityFiller(metadata, context).classesWithIds().isEmpty();
      return service.createSessionFactoryBuilder(
          metadata, mapsIds ? (BootstrapContext) wrap(BootstrapContext.class, context) : context);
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
    return result instanceof ManagedTypeRepresentationResolver
            || result instanceof Instantiator
            || result instanceof ProxyFactory
        ? wrapped.computeIfAbsent(result, maker -> wrap(type, maker))
        : result;
  }

  private static Object wrap(Class<?> type, Object target) {
    // Hibernate batches the fetches inside an embeddable only if it finds this marker.
    Class<?> face =
        target instanceof StandardEmbeddableInstantiator
            ? StandardEmbeddableInstantiator.class
            : type;
    return Proxies.of(face, new LoadSuspender(target));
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
