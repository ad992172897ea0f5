package io.github.snowflakeid.springdata;

import static jakarta.persistence.CascadeType.ALL;
import static jakarta.persistence.CascadeType.MERGE;

import io.github.snowflakeid.SnowflakeId;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.annotations.SoftDelete;
import org.springframework.data.jpa.repository.JpaRepository;

/** Entities with what only JPA has, and their repositories. */
final class JpaEntities {
  private JpaEntities() {}

  @Entity(name = "Purchase")
  static class Purchase {
    @Id @SnowflakeId long id;

    @OneToMany(mappedBy = "purchase", cascade = ALL, orphanRemoval = true)
    List<Position> positions = new ArrayList<>();

    @ManyToMany(cascade = ALL)
    Set<Tag> tags = new HashSet<>();

    @ManyToOne(cascade = ALL, fetch = FetchType.LAZY)
    Customer buyer;

    @ElementCollection Set<String> remarks = new HashSet<>();

    Position add(String product) {
      Position position = new Position();
      position.product = product;
      position.purchase = this;
      positions.add(position);
      return position;
    }
  }

  @Entity(name = "Pos")
  static class Position {
    @Id @SnowflakeId long id;
    String product;
    @ManyToOne Purchase purchase;
  }

  @Entity(name = "Tag")
  static class Tag {
    @Id @GeneratedValue Long id;
    String name = "tag";
  }

  @Entity(name = "Customer")
  static class Customer {
    @Id @SnowflakeId long id;
    String name = "customer";
  }

  /** It cascades merges alone, which was enough while every save was a merge. */
  @Entity(name = "Shipment")
  static class Shipment {
    @Id @SnowflakeId long id;

    @ManyToOne(cascade = MERGE, optional = false)
    Customer receiver;

    @OneToMany(mappedBy = "shipment", cascade = MERGE)
    List<Parcel> parcels = new ArrayList<>();
  }

  @Entity(name = "Parcel")
  static class Parcel {
    @Id @SnowflakeId long id;

    @ManyToOne(optional = false)
    Shipment shipment;
  }

  @Entity(name = "Animal")
  @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
  abstract static class Animal {
    @Id @SnowflakeId long id;
    String name = "animal";
  }

  @Entity(name = "Cat")
  static class Cat extends Animal {}

  @Entity(name = "Dog")
  static class Dog extends Animal {}

  @Entity(name = "Vehicle")
  @Inheritance(strategy = InheritanceType.JOINED)
  static class Vehicle {
    @Id @SnowflakeId long id;
    String name = "vehicle";
  }

  @Entity(name = "Bus")
  static class Bus extends Vehicle {}

  @Entity(name = "Account")
  @SoftDelete
  static class Account {
    @Id @SnowflakeId long id;
  }

  record RoomKey(String house, long number) {}

  @Entity(name = "Room")
  @IdClass(RoomKey.class)
  static class Room {
    @Id String house = "A";
    @Id @SnowflakeId long number;
    String name = "room";
  }

  @Entity(name = "Boxed")
  static class BoxedVersion {
    @Id @SnowflakeId long id;
    @Version Long version;
  }

  @Entity(name = "Primitive")
  static class PrimitiveVersion {
    @Id @SnowflakeId long id;
    @Version long version;
    String name = "first";
  }

  interface Purchases extends JpaRepository<Purchase, Long> {}

  interface Positions extends JpaRepository<Position, Long> {}

  interface Tags extends JpaRepository<Tag, Long> {}

  interface Customers extends JpaRepository<Customer, Long> {}

  interface Shipments extends JpaRepository<Shipment, Long> {}

  interface Animals extends JpaRepository<Animal, Long> {}

  interface Vehicles extends JpaRepository<Vehicle, Long> {}

  interface Accounts extends JpaRepository<Account, Long> {}

  interface Rooms extends JpaRepository<Room, RoomKey> {}

  interface BoxedVersions extends JpaRepository<BoxedVersion, Long> {}

  interface PrimitiveVersions extends JpaRepository<PrimitiveVersion, Long> {}
}
