package io.github.snowflakeid.boot;

import io.github.snowflakeid.mybatis.MyBatisIds;
import jakarta.persistence.EntityManagerFactory;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.data.mapping.context.MappingContext;
import org.springframework.util.ClassUtils;

/** Lists the classes that the application's frameworks have mapped already, and scans nothing. */
final class MappedTypes {
  private MappedTypes() {}

  static Set<Class<?>> of(ApplicationContext context) {
    Set<Class<?>> types = new TreeSet<>(Comparator.comparing(Class::getName));
    if (has("jakarta.persistence.EntityManagerFactory")) {
      for (var factory : context.getBeansOfType(EntityManagerFactory.class).values()) {
        factory.getMetamodel().getManagedTypes().stream()
            .filter(type -> type.getJavaType() != null) // Envers maps its entities to maps.
            .forEach(type -> types.add(type.getJavaType()));
      }
    }
    if (has("org.springframework.data.mapping.context.MappingContext")) {
      for (MappingContext<?, ?> mapping : context.getBeansOfType(MappingContext.class).values()) {
        mapping.getPersistentEntities().forEach(entity -> types.add(entity.getType()));
      }
    }
    if (has("org.apache.ibatis.session.SqlSessionFactory")) {
      for (var factory : context.getBeansOfType(SqlSessionFactory.class).values()) {
        types.addAll(MyBatisIds.mappedClasses(factory.getConfiguration()));
      }
    }
    return types;
  }

  private static boolean has(String className) {
    return ClassUtils.isPresent(className, MappedTypes.class.getClassLoader());
  }
}
