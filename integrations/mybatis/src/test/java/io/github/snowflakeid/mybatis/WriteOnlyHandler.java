package io.github.snowflakeid.mybatis;

import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.ibatis.type.BaseTypeHandler;
import org.apache.ibatis.type.JdbcType;

/** A type handler for tests that read their rows without MyBatis. */
abstract class WriteOnlyHandler<T> extends BaseTypeHandler<T> {
  abstract Object column(T value);

  @Override
  public void setNonNullParameter(PreparedStatement statement, int at, T value, JdbcType type)
      throws SQLException {
    statement.setObject(at, column(value));
  }

  @Override
  public T getNullableResult(ResultSet row, String column) throws SQLException {
    throw new UnsupportedOperationException();
  }

  @Override
  public T getNullableResult(ResultSet row, int column) {
    throw new UnsupportedOperationException();
  }

  @Override
  public T getNullableResult(CallableStatement call, int column) {
    throw new UnsupportedOperationException();
  }
}
