package io.github.snowflakeid.hibernate;

import static io.github.snowflakeid.hibernate.Database.idsUsedBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.SnowflakeId;
import io.github.snowflakeid.SnowflakeIds;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class TypedIdTest {
  @Embeddable
  record OrderId(long number) {}

  @Embeddable
  static class TicketId {
    String text;

    TicketId() {}

    TicketId(String text) {
      this.text = text;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof TicketId id && Objects.equals(text, id.text);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(text);
    }
  }

  record Token(UUID uuid) {}

  static final class TokenColumn implements AttributeConverter<Token, UUID> {
    @Override
    public UUID convertToDatabaseColumn(Token token) {
      return token == null ? null : token.uuid();
    }

    @Override
    public Token convertToEntityAttribute(UUID uuid) {
      return uuid == null ? null : new Token(uuid);
    }
  }

  @Entity(name = "Purchase")
  static class Purchase {
    @EmbeddedId @SnowflakeId OrderId id;
    @Embedded @SnowflakeId TicketId ticket;

    @Convert(converter = TokenColumn.class)
    @SnowflakeId
    Token token;

    @Embedded OrderId replaces;
    @Embedded TicketId blank = new TicketId("");

    @Convert(converter = TokenColumn.class)
    Token borrowed;
  }

  @Entity(name = "Ticket")
  static class Ticket {
    @EmbeddedId
    @SnowflakeId(deferred = true)
    TicketId id = new TicketId("");

    @Embedded
    @SnowflakeId(deferred = true)
    OrderId serial = new OrderId(0);
  }

  @Embeddable
  record TenantKey(String tenant, @Embedded @SnowflakeId(deferred = true) OrderId id) {}

  @Entity(name = "Rented")
  static class Rented {
    @EmbeddedId TenantKey place = new TenantKey("t", new OrderId(0));
  }

  @Entity(name = "Receipt")
  static class Receipt {
    @EmbeddedId
    @SnowflakeId(format = "R{id:12}")
    TicketId id;

    @SnowflakeId(value = "receipts", format = "NO-{serial:4}", deferred = true)
    String serial;
  }

  private static Database db;

  @BeforeAll
  static void start() {
    db = new Database(Purchase.class, Ticket.class, Rented.class, Receipt.class);
  }

  @AfterAll
  static void stop() {
    db.close();
  }

  @ParameterizedTest
  @EnumSource
  void nullKeysEmbeddedValuesAndConvertedAttributesAreFilled(Way way) {
    List<Purchase> saved = new ArrayList<>();
    assertThat(idsUsedBy(() -> saved.add(way.insert(db, SnowflakeIds.without(Purchase::new)))))
        .isEqualTo(2);
    Purchase row = db.get(manager -> manager.find(Purchase.class, saved.get(0).id));
    assertThat(row).usingRecursiveComparison().isEqualTo(saved.get(0));
    assertThat(row.ticket.text).isEqualTo(Long.toString(row.id.number() + 1));
    assertThat(row.token.uuid().version()).isEqualTo(7);
  }

  @ParameterizedTest
  @EnumSource
  void aWrappedUnsetValueIsReplaced(Way way) {
    Ticket ticket = way.insert(db, new Ticket());
    assertThat(
            db.column("select serial_number from Ticket where id_text = '" + ticket.id.text + "'"))
        .containsExactly(Long.parseLong(ticket.id.text) + 1);
  }

  @ParameterizedTest
  @EnumSource
  void aSetKeyIsKeptAndOtherFieldsOfItsTypeAreNotTouched(Way way) {
    Purchase purchase = new Purchase();
    OrderId id = new OrderId(-SnowflakeIds.next());
    purchase.id = id;
    way.insert(db, purchase);
    Purchase row = db.get(manager -> manager.find(Purchase.class, id));
    assertThat(row.replaces).isNull();
    assertThat(row.borrowed).isNull();
    assertThat(row.blank.text).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aTypedPartOfAKeyIsFilled(Way way) {
    Rented rented = way.insert(db, new Rented());
    assertThat(rented.place.id().number()).isPositive();
    assertThat((Object) db.get(manager -> manager.find(Rented.class, rented.place))).isNotNull();
  }

  @Test
  void loadingInventsNone() {
    db.execute("insert into Purchase(id_number) values (-1000000)");
    Purchase row = db.get(manager -> manager.find(Purchase.class, new OrderId(-1000000)));
    assertThat(new Object[] {row.ticket, row.token}).containsOnlyNulls();
  }

  @Test
  void formatsAndSerialNumbersAreFilledWithNoGap() {
    for (Way way : Way.values()) {
      Receipt receipt = way.insert(db, SnowflakeIds.without(Receipt::new));
      assertThat(receipt.id.text).matches("R\\d{12}");
      db.run(manager -> manager.find(Receipt.class, receipt.id));
    }
    assertThat(db.column("select serial from Receipt order by id_text"))
        .containsExactly("NO-0001", "NO-0002", "NO-0003");
  }
}
