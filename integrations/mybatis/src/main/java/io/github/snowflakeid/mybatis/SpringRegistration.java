package io.github.snowflakeid.mybatis;

import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * Registers with every session factory under Spring Boot. Unlike an auto-configuration, an
 * initializer also runs in test slices, and is the same interface in Boot 3 and 4.
 */
final class SpringRegistration
    implements ApplicationContextInitializer<ConfigurableApplicationContext>, BeanPostProcessor {
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    // The starter brings this jar to applications without MyBatis too.
    if (ClassUtils.isPresent(
        "org.apache.ibatis.session.SqlSessionFactory", getClass().getClassLoader())) {
      context.addBeanFactoryPostProcessor(beans -> beans.addBeanPostProcessor(this));
    }
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    if (bean instanceof SqlSessionFactory factory) {
      MyBatisIds.register(factory.getConfiguration());
    } else if (bean instanceof SqlSession template) {
      MyBatisIds.register(template.getConfiguration());
    }
    return bean;
  }
}
