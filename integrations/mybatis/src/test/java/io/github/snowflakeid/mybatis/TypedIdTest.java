package io.github.snowflakeid.mybatis;

import static io.github.snowflakeid.mybatis.Database.idsUsedBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;

final class TypedIdTest {
  record ItemId(long value) {}

  public static final class ItemIdHandler extends WriteOnlyHandler<ItemId> {
    @Override
    Object column(ItemId id) {
      return id.value();
    }

    @Override
    public ItemId getNullableResult(ResultSet row, String column) throws SQLException {
      return row.getObject(column) == null ? null : new ItemId(row.getLong(column));
    }
  }

  static class Item {
    @SnowflakeId ItemId id;

    @SnowflakeId(deferred = true)
    ItemId number = new ItemId(0);

    ItemId parent;
  }

  static class Receipt {
    @SnowflakeId(deferred = true)
    Long id;

    @SnowflakeId(value = "receipts", format = "NO-{serial:4}", deferred = true)
    String code;

    @SnowflakeId(format = "R{base32}")
    String name;
  }

  interface Receipts {
    @Insert(
        "<script>insert into item(id, name <if test='code != null'>, code</if>)"
            + " values (#{id}, #{name} <if test='code != null'>, #{code}</if>)</script>")
    void insert(Receipt receipt);
  }

  interface Items {
    @Insert("insert into item(id, number, parent) values (#{id}, #{number.value}, #{parent})")
    void insert(Item item);

    @Select("select id, number, parent from item")
    Item only();
  }

  @Test
  void theApplicationsTypeHandlerStoresAndLoadsThemAndAReferenceStaysNull() {
    Database db = new Database();
    Configuration configuration = new Configuration();
    configuration.getTypeHandlerRegistry().register(ItemId.class, new ItemIdHandler());
    try (SqlSession session = db.open(configuration, Items.class)) {
      Items items = session.getMapper(Items.class);
      Item item = SnowflakeIds.without(Item::new);
      long next = SnowflakeIds.next() + 1;
      items.insert(item);
      assertThat(item.id).isEqualTo(new ItemId(next));
      assertThat(item.number).isEqualTo(new ItemId(next + 1));
      assertThat(item.parent).isNull();
      assertThat(
              idsUsedBy(() -> assertThat(items.only()).usingRecursiveComparison().isEqualTo(item)))
          .isZero();
    }
  }

  @Test
  void formatsAndSerialNumbersAreFilledWithNoGap() {
    Database db = new Database();
    try (SqlSession session = db.open(Receipts.class)) {
      session.getMapper(Receipts.class).insert(SnowflakeIds.without(Receipt::new));
      session.getMapper(Receipts.class).insert(new Receipt());
    }
    assertThat(db.column("select code from item where name regexp '^R[0-9A-Z]{13}$' order by id"))
        .containsExactly("NO-0001", "NO-0002");
  }
}
