package io.github.snowflakeid.mybatis;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.rigs.Server;
import io.github.snowflakeid.rigs.Servers;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.SelectKey;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Mappers that were written for AUTO_INCREMENT go on reading keys, which MySQL gets wrong. */
final class GeneratedKeysIT {
  static class Row {
    @SnowflakeId(deferred = true)
    Long id;

    final String name;

    Row(String name) {
      this.name = name;
    }
  }

  interface Rows {
    String ONE = " into counted values (#{id}, #{name})";
    String MANY =
        " into counted values <foreach collection='rows' item='row' separator=','>"
            + "(#{row.id}, #{row.name})</foreach></script>";

    @Update("create table counted(id bigint auto_increment primary key, name varchar(20) unique)")
    void create();

    @Insert("insert" + ONE)
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void one(Row row);

    @Insert("<script>insert" + MANY)
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void many(@Param("rows") List<Row> rows);

    @Insert("<script>insert ignore" + MANY)
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void manyOrSkip(@Param("rows") List<Row> rows);

    @Insert("insert ignore" + ONE)
    @SelectKey(
        statement = "select last_insert_id()",
        keyProperty = "id",
        before = false,
        resultType = Long.class)
    void oneOrSkip(Row row);

    @Insert("insert" + ONE + " on duplicate key update id = last_insert_id(id)")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void upsert(Row row);

    @Select("select id from counted where name = #{name}")
    Long keyOf(String name);
  }

  private static Server mysql;
  private static SqlSessionFactory factory;
  private static SqlSession session;
  private static Rows rows;

  @BeforeAll
  static void start() {
    mysql = Servers.mysql();
    String url = mysql.url() + "&rewriteBatchedStatements=true";
    Configuration configuration =
        new Configuration(
            new Environment(
                "test",
                new JdbcTransactionFactory(),
                new UnpooledDataSource("com.mysql.cj.jdbc.Driver", url, null)));
    configuration.addMapper(Rows.class);
    MyBatisIds.register(configuration);
    factory = new SqlSessionFactoryBuilder().build(configuration);
    session = factory.openSession(true);
    rows = session.getMapper(Rows.class);
    rows.create();
  }

  @AfterAll
  static void stop() {
    if (mysql != null) {
      mysql.close();
    }
  }

  @Test
  void eachOfSeveralRowsKeepsItsKey() {
    List<Row> all = List.of(new Row("a"), new Row("b"), new Row("c"), new Row("d"));
    rows.many(all.subList(0, 2));
    rows.manyOrSkip(all.subList(2, 4));
    assertHaveTheirRowsKeys(all);
  }

  @Test
  void eachRowOfARewrittenBatchKeepsItsKey() {
    List<Row> all = List.of(new Row("e"), new Row("f"), new Row("g"));
    try (SqlSession batch = factory.openSession(ExecutorType.BATCH)) {
      for (Row row : all) {
        batch.getMapper(Rows.class).one(row);
      }
      batch.commit();
    }
    assertHaveTheirRowsKeys(all);
  }

  @Test
  void aSkippedRowHasNoKey() {
    Row first = new Row("h");
    Row second = new Row("h");
    rows.oneOrSkip(first);
    rows.oneOrSkip(second);
    assertHaveTheirRowsKeys(List.of(first));
    assertThat(second.id).isNull();
  }

  @Test
  void anUpsertReadsTheOlderRowsKey() {
    List<Row> both = List.of(new Row("i"), new Row("i"));
    both.forEach(rows::upsert);
    assertHaveTheirRowsKeys(both);
  }

  private static void assertHaveTheirRowsKeys(List<Row> all) {
    session.clearCache();
    assertThat(all)
        .allSatisfy(row -> assertThat(row.id).isNotNull().isEqualTo(rows.keyOf(row.name)));
  }
}
