package io.github.snowflakeid.boot.data;

import org.springframework.aop.framework.ProxyFactory;

/** What {@link AdviceInstaller} asks of a module of Spring Data. Each ignores the others' beans. */
interface ModuleAdapter {
  /** Sees a repository's factory bean before that makes the repository. */
  default void prepare(Object factoryBean) {}

  /** Adds advice to a repository, which {@code implementation} stands behind. */
  void adviseRepository(ProxyFactory proxy, Object implementation, Class<?> domainType);

  /** Returns a bean, or a proxy with advice if it is a template of this module. */
  default Object adviseTemplate(Object bean) {
    return bean;
  }
}
