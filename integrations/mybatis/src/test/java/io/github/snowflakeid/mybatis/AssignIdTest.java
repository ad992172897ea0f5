package io.github.snowflakeid.mybatis;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableField;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.MybatisSqlSessionFactoryBuilder;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import io.github.snowflakeid.SnowflakeId;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;

/** The same mapper calls store the same rows under ASSIGN_ID and after the move from it. */
final class AssignIdTest {
  abstract static class Row {
    String name;

    @TableField(exist = false)
    Row owner;

    @TableField(exist = false)
    List<Row> lines = List.of();

    Long parent;

    abstract Long id();
  }

  @TableName("item")
  static class Before extends Row {
    @TableId(type = IdType.ASSIGN_ID)
    Long id;

    @Override
    Long id() {
      return id;
    }
  }

  @TableName("item")
  static class After extends Row {
    @TableId(type = IdType.INPUT)
    @SnowflakeId(deferred = true)
    Long id;

    @Override
    Long id() {
      return id;
    }
  }

  interface Rows<T> extends BaseMapper<T> {
    @Insert("insert into item(id, parent, name) values (#{id}, #{owner.id}, #{name})")
    void insertWithOwner(T row);

    @Insert(
        "<script>insert into item(id, parent, name) values <foreach item='row' separator=',' collection='list'>"
            + "(#{row.id}, #{row.owner.id}, #{row.name})</foreach></script>")
    void insertAll(List<T> rows);

    @Insert(
        "<script>insert into item(id, name) select -id, 'copy' from item where name = #{name}"
            + "<if test='id != null'> and id = #{id}</if></script>")
    void copyLike(T probe);
  }

  interface BeforeRows extends Rows<Before> {}

  interface AfterRows extends Rows<After> {}

  @Test
  void theRowsAreTheSame() {
    Database old = new Database();
    MybatisConfiguration untouched = old.configure(new MybatisConfiguration());
    untouched.addMapper(BeforeRows.class);
    try (SqlSession session =
        new MybatisSqlSessionFactoryBuilder().build(untouched).openSession(true)) {
      work(session.getMapper(BeforeRows.class), Before::new);
    }
    Database moved = new Database();
    try (SqlSession session = moved.open(new MybatisConfiguration(), AfterRows.class)) {
      work(session.getMapper(AfterRows.class), After::new);
    }
    assertThat(rowsOf(moved))
        .isEqualTo(rowsOf(old))
        .containsExactly(
            "batch",
            "batch of order",
            "changed",
            "copy",
            "line of order",
            "line of order",
            "order",
            "orphan",
            "owner");
  }

  @SuppressWarnings("unchecked") // All rows of a run are of one class.
  private static <T extends Row> void work(Rows<T> rows, Supplier<T> maker) {
    Function<String, T> named =
        name -> {
          T row = maker.get();
          row.name = name;
          return row;
        };
    T order = named.apply("order");
    order.lines = List.of(named.apply("line"), named.apply("line"));
    rows.insert(order);
    for (Row line : order.lines) {
      line.parent = order.id();
      if (line.id() == null) {
        rows.insert((T) line);
      }
    }

    T orphan = named.apply("orphan");
    orphan.owner = named.apply("owner");
    rows.insertWithOwner(orphan);

    List<T> batch = List.of(named.apply("batch"), named.apply("batch"));
    batch.get(0).owner = order;
    batch.get(1).owner = orphan.owner;
    rows.insertAll(batch);
    if (orphan.owner.id() == null) {
      rows.insert((T) orphan.owner);
    }

    T twice = maker.get();
    for (String name : List.of("first", "changed")) {
      twice.name = name;
      int unused = twice.id() == null ? rows.insert(twice) : rows.updateById(twice);
    }
    rows.copyLike(named.apply("order"));
  }

  /** Each row's name, and that of the row which it refers to, since the IDs themselves differ. */
  private static List<Object> rowsOf(Database db) {
    return db.column(
        "select r.name || case when r.parent is null then '' else ' of ' || coalesce(p.name, 'nothing') end"
            + " from item r left join item p on p.id = r.parent order by 1");
  }
}
