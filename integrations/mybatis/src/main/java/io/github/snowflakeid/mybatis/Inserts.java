package io.github.snowflakeid.mybatis;

import io.github.snowflakeid.internal.orm.IdFields;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.ibatis.binding.MapperMethod.ParamMap;
import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.jspecify.annotations.Nullable;

/**
 * Fills an insert's parameter. The executor comes before dynamic SQL tests a field for null, and
 * before the ASSIGN_ID of MyBatis-Plus, which leaves a set key alone.
 */
@Intercepts({
  @Signature(
      type = Executor.class,
      method = "update",
      args = {MappedStatement.class, Object.class}),
  @Signature(
      type = Executor.class,
      method = "query",
      args = {MappedStatement.class, Object.class, RowBounds.class, ResultHandler.class}),
  @Signature(
      type = Executor.class,
      method = "query",
      args = {
        MappedStatement.class,
        Object.class,
        RowBounds.class,
        ResultHandler.class,
        CacheKey.class,
        BoundSql.class
      }),
  @Signature(
      type = Executor.class,
      method = "queryCursor",
      args = {MappedStatement.class, Object.class, RowBounds.class})
})
final class Inserts implements Interceptor {
  private static final Pattern INSERT =
      Pattern.compile("(?is)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+(?:insert|replace)\\b");

  /** A wrapper's entity is a query probe, and the lazy loaders lead to the whole application. */
  private static final List<String> FRAMEWORKS =
      List.of("org.apache.ibatis.", "com.baomidou.mybatisplus.", "org.springframework.");

  private final Map<String, Boolean> insertsById = new ConcurrentHashMap<>();

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object[] arguments = invocation.getArgs();
    Object parameter = arguments[1];
    if (parameter != null && inserts((MappedStatement) arguments[0], parameter)) {
      arguments[1] = fill(parameter);
    }
    return invocation.proceed();
  }

  /** Also knows {@code @Select("insert ... returning")}, by the SQL of its first call. */
  private boolean inserts(MappedStatement statement, Object parameter) {
    if (statement.getSqlCommandType() == SqlCommandType.INSERT) {
      return true;
    }
    Boolean inserts = insertsById.get(statement.getId());
    if (inserts == null) {
      try {
        inserts = INSERT.matcher(statement.getBoundSql(parameter).getSql()).lookingAt();
      } catch (RuntimeException e) {
        // The SQL may need what a later plugin adds. If not, the executor reports the same fault.
        return false;
      }
      insertsById.put(statement.getId(), inserts);
    }
    return inserts;
  }

  @SuppressWarnings("unchecked") // The copy has the same keys.
  private static Object fill(Object parameter) {
    Object filled = enter(parameter) ? IdFields.fill(parameter, Inserts::enter) : parameter;
    if (filled != parameter && parameter instanceof ParamMap<?> named) {
      // MyBatis tells named parameters from an application's own map by this class.
      ((ParamMap<Object>) named).putAll((Map<String, ?>) filled);
      return named;
    }
    return filled;
  }

  private static boolean enter(Object value) {
    String name = value.getClass().getName();
    // Reading one of Hibernate's collections would load it.
    return !name.startsWith("org.hibernate.")
        && (value instanceof Map
            || value instanceof Collection
            || FRAMEWORKS.stream().noneMatch(name::startsWith));
  }
}
