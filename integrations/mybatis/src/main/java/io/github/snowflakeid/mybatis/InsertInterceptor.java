package io.github.snowflakeid.mybatis;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.executor.BatchExecutor;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Plugin;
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
      args = {MappedStatement.class, Object.class, RowBounds.class}),
  @Signature(
      type = Executor.class,
      method = "flushStatements",
      args = {}),
  @Signature(type = Executor.class, method = "commit", args = boolean.class)
})
final class InsertInterceptor implements Interceptor {
  private final Map<String, Boolean> insertsById;
  private final OmissionWarnings warnings;

  /** The IDs of the rows that this executor has batched and not yet sent. */
  private final WrittenIds batched = new WrittenIds();

  InsertInterceptor() {
    this(new ConcurrentHashMap<>(), new OmissionWarnings());
  }

  private InsertInterceptor(Map<String, Boolean> insertsById, OmissionWarnings warnings) {
    this.insertsById = insertsById;
    this.warnings = warnings;
  }

  /** Gives each executor, and so each session, an interceptor of its own. */
  @Override
  public Object plugin(Object target) {
    return target instanceof Executor
        ? Plugin.wrap(target, new InsertInterceptor(insertsById, warnings))
        : target;
  }

  @Override
  public @Nullable Object intercept(Invocation call) throws ReflectiveOperationException {
    Object[] arguments = call.getArgs();
    if (arguments == null || !(arguments[0] instanceof MappedStatement statement)) {
      return sendBatch(call);
    }
    if (arguments[1] == null || Boolean.FALSE.equals(insertsById.get(statement.getId()))) {
      return run(statement, call);
    }
    try (InsertParameter parameter = new InsertParameter(statement, arguments[1])) {
      if (inserts(statement, parameter.value())) {
        return insert(statement, parameter, call);
      }
      arguments[1] = parameter.value();
      return run(statement, call);
    }
  }

  private @Nullable Object insert(
      MappedStatement statement, InsertParameter parameter, Invocation call)
      throws ReflectiveOperationException {
    RowFiller filler = new RowFiller(statement, parameter);
    warnings.check(statement, parameter, filler.fill());
    call.getArgs()[1] = parameter.value();
    WrittenIds written = WrittenIds.of(statement, parameter);
    Object result = written.keepDuring(() -> run(statement, call));
    if (result instanceof Integer rows) {
      if (rows == BatchExecutor.BATCH_UPDATE_RETURN_VALUE) {
        batched.addAll(written);
      } else if (rows == 0) {
        filler.noRowWasWritten();
      }
    }
    return result;
  }

  /** A query sends the batch first, unless the second-level cache answers it. */
  private @Nullable Object run(MappedStatement statement, Invocation call)
      throws ReflectiveOperationException {
    if (call.getMethod().getName().equals("update")) {
      return call.proceed();
    }
    return statement.getCache() == null ? sendBatch(call) : batched.keepDuring(call::proceed);
  }

  private @Nullable Object sendBatch(Invocation call) throws ReflectiveOperationException {
    return batched.drain().keepDuring(call::proceed);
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
}
