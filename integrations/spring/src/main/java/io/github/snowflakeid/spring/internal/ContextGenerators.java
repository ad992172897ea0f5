package io.github.snowflakeid.spring.internal;

import io.github.snowflakeid.IdGenerator;
import io.github.snowflakeid.internal.generator.GeneratorRegistry;
import io.github.snowflakeid.internal.generator.Generators;
import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.stores.ApplicationStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.SmartApplicationListener;

/** The generators of one context, from before its first bean until after its last. */
public final class ContextGenerators {
  /** The name of the context's {@link GeneratorRegistry} bean. */
  public static final String REGISTRY_BEAN = "snowflakeid.registry";

  private static final String BEAN = "snowflakeid.context";
  private static final String REFRESH_EVENT =
      "org.springframework.cloud.context.environment.EnvironmentChangeEvent";
  private static final List<String> TEST_RUNNERS =
      List.of("org.junit.", "org.testng.", "org.springframework.test.");

  /** What the starter adds to a context. */
  public interface Extension extends ApplicationStore {
    /** Runs whenever settings are about to be read, so before any generator is made. */
    default void prepare() {}

    /** Runs when the last bean is gone. */
    default void close() {}
  }

  final Map<String, String> ownSettings;

  private final ConfigurableApplicationContext context;
  private final EnvironmentSettings settings;
  private final GeneratorRegistry registry;
  private final Map<String, IdGenerator> installed = new ConcurrentHashMap<>();
  private final boolean startedByTest;
  private volatile Extension extension = explicit -> null;
  private volatile @Nullable Thread starting;

  private ContextGenerators(ConfigurableApplicationContext context) {
    this.context = context;
    settings = new EnvironmentSettings(context);
    settings.checkKeys();
    ownSettings = settings.own();
    registry = new GeneratorRegistry(this::read, explicit -> extension.choose(explicit));
    startedByTest =
        StackWalker.getInstance()
            .walk(frames -> frames.anyMatch(frame -> isTestRunner(frame.getClassName())));
  }

  /** Returns a context's generators, and sets them up at the first call. */
  public static ContextGenerators of(ConfigurableApplicationContext context) {
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    if (beans.getSingleton(BEAN) instanceof ContextGenerators present) {
      return present;
    }
    ContextGenerators generators = new ContextGenerators(context);
    beans.registerSingleton(BEAN, generators);
    beans.registerSingleton(REGISTRY_BEAN, generators.registry);
    // What is registered first is destroyed last, so beans get IDs while they shut down.
    ((DefaultSingletonBeanRegistry) beans).registerDisposableBean(BEAN, generators::end);
    context.addApplicationListener(generators.new Events());
    ApplicationContext parent = context.getParent();
    if (parent != null) {
      parent.getBeanProvider(ContextGenerators.class).ifAvailable(generators::inherit);
    }
    LiveContexts.begin(generators);
    return generators;
  }

  public GeneratorRegistry registry() {
    return registry;
  }

  public EnvironmentSettings settings() {
    return settings;
  }

  public Set<String> installedNames() {
    return Set.copyOf(installed.keySet());
  }

  public void extend(Extension extension) {
    this.extension = extension;
  }

  /** Has constructors and {@code SnowflakeIds} draw from this context, from now on. */
  public void serveConstructors() {
    LiveContexts.claim(this);
  }

  public void install(String name, IdGenerator generator) {
    registry.install(name, generator);
    installed.put(name, generator);
    serveConstructors();
  }

  /** A bean that calls {@code SnowflakeIds.install} means its own context, whichever is serving. */
  public void receiveInstallsUntilReady() {
    starting = Thread.currentThread();
    Generators.redirectInstalls(this::install);
  }

  /** A child context with settings of its own must not count apart from its parent's store. */
  private void inherit(ContextGenerators parent) {
    extension = explicit -> parent.extension.choose(explicit);
    parent.installed.forEach(registry::install);
  }

  private Settings read(String name) {
    extension.prepare();
    return settings.read(name);
  }

  private void stopReceivingInstalls() {
    if (Thread.currentThread().equals(starting)) {
      starting = null;
      Generators.redirectInstalls(null);
    }
  }

  private void end() {
    stopReceivingInstalls();
    // A plain unit test may follow, and it has no use for this context's store.
    LiveContexts.end(this, !startedByTest);
    extension.close();
    registry.close();
  }

  private static boolean isTestRunner(String className) {
    return TEST_RUNNERS.stream().anyMatch(className::startsWith);
  }

  private final class Events implements SmartApplicationListener {
    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
      return type == ApplicationReadyEvent.class || type.getName().equals(REFRESH_EVENT);
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
      if (!(event instanceof ApplicationReadyEvent ready)) {
        registry.reload();
      } else if (context.equals(ready.getApplicationContext())) {
        stopReceivingInstalls();
      }
    }
  }
}
