package io.github.snowflakeid.mybatis;

import io.github.snowflakeid.internal.entity.IdField;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
 * Has each insert's rows filled. The executor comes before dynamic SQL tests a field for null, and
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
final class InsertInterceptor implements Interceptor {
  private final Map<String, Boolean> insertsById = new ConcurrentHashMap<>();
  private final Set<String> warnedStatements = ConcurrentHashMap.newKeySet();

  @Override
  public @Nullable Object intercept(Invocation invocation) throws Throwable {
    Object[] arguments = invocation.getArgs();
    MappedStatement statement = (MappedStatement) arguments[0];
    if (arguments[1] == null || !inserts(statement, arguments[1])) {
      return invocation.proceed();
    }
    InsertParameter parameter = new InsertParameter(arguments[1]);
    warn(statement, new RowFiller(statement, parameter).fill());
    WrittenIds written = new WrittenIds(statement, parameter);
    arguments[1] = parameter.value();
    Object result = invocation.proceed();
    written.restore();
    return result;
  }

  /** Also knows {@code @Select("insert ... returning")}, by the SQL of its first call. */
  private boolean inserts(MappedStatement statement, Object parameter) {
    if (statement.getSqlCommandType() == SqlCommandType.INSERT) {
      return true;
    }
    Boolean inserts = insertsById.get(statement.getId());
    if (inserts == null) {
      try {
        inserts = SqlText.isInsert(statement.getBoundSql(parameter).getSql());
      } catch (RuntimeException e) {
        // The SQL may need what a later plugin adds. If not, the executor reports the same fault.
        return false;
      }
      insertsById.put(statement.getId(), inserts);
    }
    return inserts;
  }

  private void warn(MappedStatement statement, Set<IdField> unwritten) {
    if (!unwritten.isEmpty() && warnedStatements.add(statement.getId())) {
      System.getLogger("io.github.snowflakeid")
          .log(
              Level.WARNING,
              statement.getId()
                  + " does not write "
                  + unwritten.iterator().next()
                  + ", so it gets no ID. Add its column to the statement. In MyBatis Dynamic SQL,"
                  + " map it with toProperty, or have the constructor assign the ID.");
    }
  }
}
