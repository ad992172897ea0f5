package io.github.snowflakeid.boot.data;

import java.util.List;
import java.util.Objects;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.core.support.RepositoryFactoryBeanSupport;

/**
 * Shows every repository and template to the adapters. It has priority so that it also sees those
 * that another post-processor depends on.
 */
final class AdviceInstaller implements BeanPostProcessor, PriorityOrdered {
  private final List<ModuleAdapter> adapters;

  AdviceInstaller(List<ModuleAdapter> adapters) {
    this.adapters = adapters;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof RepositoryFactoryBeanSupport<?, ?, ?> factoryBean) {
      adapters.forEach(adapter -> adapter.prepare(factoryBean));
      factoryBean.addRepositoryFactoryCustomizer(
          factory -> factory.addRepositoryProxyPostProcessor(this::advise));
    }
    return bean;
  }

  private void advise(ProxyFactory proxy, RepositoryInformation repository) {
    Object implementation = Objects.requireNonNull(AopProxyUtils.getSingletonTarget(proxy));
    for (ModuleAdapter adapter : adapters) {
      adapter.adviseRepository(proxy, implementation, repository.getDomainType());
    }
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    Object advised = bean;
    for (ModuleAdapter adapter : adapters) {
      advised = adapter.adviseTemplate(advised);
    }
    return advised;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
