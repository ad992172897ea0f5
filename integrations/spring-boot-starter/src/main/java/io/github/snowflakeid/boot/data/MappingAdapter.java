package io.github.snowflakeid.boot.data;

import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.Ordered;

/**
 * What JDBC, R2DBC and MongoDB have in common: a template that does the work, and a converter with
 * a mapping context. A subclass is also its module's callback before a write, where IDs are filled.
 *
 * @param <T> the template
 * @param <C> the converter
 */
abstract class MappingAdapter<T, C> implements ModuleAdapter, Ordered {
  private final Class<T> templateType;
  private final Map<C, Mapping> mappings = new ConcurrentHashMap<>();

  MappingAdapter(Class<T> templateType) {
    this.templateType = templateType;
  }

  /** Returns a template's converter. A mock has none. */
  abstract @Nullable C converter(T template);

  /** Keeps a template's converter from drawing IDs, and returns its mapping. */
  abstract Mapping hook(T template, C converter);

  /** Returns the advice for a template, or for its repository of {@code domainType}. */
  abstract WriteCall.Advice advice(T template, Mapping mapping, @Nullable Class<?> domainType);

  @Override
  public void adviseRepository(ProxyFactory proxy, Object implementation, Class<?> domainType) {
    T template = Internals.find(implementation, templateType);
    if (template != null) {
      advise(proxy, template, domainType);
    }
  }

  @Override
  public Object adviseTemplate(Object bean) {
    if (!templateType.isInstance(bean)) {
      return bean;
    }
    ProxyFactory proxy = new ProxyFactory(bean);
    proxy.setProxyTargetClass(true);
    advise(proxy, templateType.cast(bean), null);
    // A final subclass, as Kotlin's are by default, can have no proxy. Its repositories have one.
    return proxy.getAdvisorCount() == 0 || Modifier.isFinal(bean.getClass().getModifiers())
        ? bean
        : proxy.getProxy(bean.getClass().getClassLoader());
  }

  private void advise(ProxyFactory proxy, T template, @Nullable Class<?> domainType) {
    C converter = converter(template);
    if (converter == null) {
      return;
    }
    Mapping mapping = mappings.computeIfAbsent(converter, same -> hook(template, converter));
    mapping.hookKnownTypes();
    WriteCall.Advice advice = advice(template, mapping, domainType);
    // Last, it runs in the repository's transaction. Deferred, it would lose the thread-locals of
    // the advice around it, so it goes first.
    proxy.addAdvisor(
        advice.defers() ? 0 : proxy.getAdvisorCount(), WriteCall.advisor(domainType, advice));
  }

  /** Returns the aggregate that a callback is given, or null if no template of ours maps it. */
  @Nullable Aggregate aggregate(Object root) {
    Mapping mapping = mappingOf(root);
    return mapping == null ? null : new Aggregate(mapping, root);
  }

  @Nullable Mapping mappingOf(Object root) {
    for (Mapping mapping : mappings.values()) {
      if (mapping.knows(root.getClass())) {
        return mapping;
      }
    }
    return null;
  }

  /** After auditing, at 100, which must still find the entity new; before users' callbacks. */
  @Override
  public int getOrder() {
    return 200;
  }
}
