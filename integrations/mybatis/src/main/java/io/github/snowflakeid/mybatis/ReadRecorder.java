package io.github.snowflakeid.mybatis;

import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.property.PropertyTokenizer;
import org.apache.ibatis.reflection.wrapper.BeanWrapper;
import org.apache.ibatis.reflection.wrapper.ObjectWrapper;
import org.apache.ibatis.reflection.wrapper.ObjectWrapperFactory;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Notes which properties of which objects MyBatis reads on this thread. A placeholder's path cannot
 * tell that, since MyBatis 3.6 does not keep the item that a {@code <foreach>} gave its name.
 */
record ReadRecorder(ObjectWrapperFactory factory) implements ObjectWrapperFactory {
  record Read(Object owner, String property, @Nullable Object value) {}

  private static final ThreadLocal<@Nullable List<Read>> READS = new ThreadLocal<>();

  /** Runs an action, and adds what it reads to a list. */
  static <T> T during(Configuration configuration, List<Read> reads, Supplier<T> action) {
    ObjectWrapperFactory factory = configuration.getObjectWrapperFactory();
    if (!(factory instanceof ReadRecorder)) {
      configuration.setObjectWrapperFactory(new ReadRecorder(factory));
    }
    List<Read> outer = READS.get();
    READS.set(reads);
    try {
      return action.get();
    } finally {
      READS.set(outer);
    }
  }

  @Override
  public boolean hasWrapperFor(Object object) {
    return readsFor(object) != null || factory.hasWrapperFor(object);
  }

  @Override
  public ObjectWrapper getWrapperFor(MetaObject meta, Object object) {
    ObjectWrapper wrapper =
        factory.hasWrapperFor(object)
            ? factory.getWrapperFor(meta, object)
            : new BeanWrapper(meta, object);
    List<Read> reads = readsFor(object);
    if (reads == null) {
      return wrapper;
    }
    return (ObjectWrapper)
        Proxy.newProxyInstance(
            ObjectWrapper.class.getClassLoader(),
            new Class<?>[] {ObjectWrapper.class},
            (proxy, method, arguments) -> {
              if (!method.getName().equals("get")) {
                return method.invoke(wrapper, arguments);
              }
              PropertyTokenizer path = (PropertyTokenizer) arguments[0];
              Object value = wrapper.get(path);
              // A longer path comes back here step by step.
              if (!path.hasNext()) {
                reads.add(new Read(object, path.getName(), value));
              }
              return value;
            });
  }

  private static @Nullable List<Read> readsFor(Object object) {
    return object instanceof Map || object instanceof Collection ? null : READS.get();
  }
}
