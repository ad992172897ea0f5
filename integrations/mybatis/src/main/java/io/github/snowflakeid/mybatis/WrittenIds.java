package io.github.snowflakeid.mybatis;

import io.github.snowflakeid.internal.entity.IdField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.ibatis.executor.keygen.Jdbc3KeyGenerator;
import org.apache.ibatis.executor.keygen.KeyGenerator;
import org.apache.ibatis.executor.keygen.SelectKeyGenerator;
import org.apache.ibatis.mapping.MappedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Puts back the IDs that an insert wrote, where it then reads a generated key over them. After a
 * row that brought its own key, MySQL's {@code LAST_INSERT_ID()} is 0 or another row's.
 */
final class WrittenIds {
  private record Written(Object owner, IdField field, @Nullable Object id) {}

  private final List<Written> written = new ArrayList<>();

  WrittenIds(MappedStatement statement, InsertParameter parameter) {
    Bindings bindings =
        parameter.leadsToIds() && readsKeyAfterwards(statement)
            ? Bindings.of(statement, parameter.value())
            : null;
    // An upsert's row may be an older one, and then the key that is read is the true one.
    if (bindings != null && !SqlText.mayKeepOlderRow(bindings.sql())) {
      parameter.assign(
          (owner, field, id) -> {
            if (bindings.binds(owner, field) && field.source().type().isSet(id)) {
              written.add(new Written(owner, field, id));
            }
            return id;
          });
    }
  }

  void restore() {
    for (Written one : written) {
      if (!Objects.equals(one.field().get(one.owner()), one.id())) {
        one.field().set(one.owner(), one.id());
      }
    }
  }

  private static boolean readsKeyAfterwards(MappedStatement statement) {
    KeyGenerator keys = statement.getKeyGenerator();
    return keys instanceof SelectKeyGenerator
        ? !(boolean) statement.getConfiguration().newMetaObject(keys).getValue("executeBefore")
        : keys instanceof Jdbc3KeyGenerator && statement.getKeyProperties() != null;
  }
}
