import io.github.snowflakeid.SnowflakeId;

/** Java 25 constructors that run code before super(...). Prints what the superclass saw, and the ID. */
public class Prologues {
  abstract static class Base {
    final long seen = id();

    abstract long id();

    @Override
    public String toString() {
      return seen + "/" + id();
    }
  }

  static class Final extends Base {
    @SnowflakeId final long id;

    Final(long id, boolean negate) {
      if (negate) {
        this.id = -id;
      } else {
        this.id = id;
      }
      super();
    }

    long id() {
      return id;
    }
  }

  static class Repeated extends Base {
    @SnowflakeId long id;

    Repeated(long first, long second) {
      id = first;
      id = second;
      super();
      id = 0;
    }

    Repeated(boolean write) {
      if (write) {
        id = 42;
      }
      new Final(9, false);
      super();
    }

    long id() {
      return id;
    }
  }

  public static void main(String[] args) {
    System.out.println(new Final(0, false));
    System.out.println(new Final(0, true));
    System.out.println(new Final(42, false));
    System.out.println(new Repeated(0, 0));
    System.out.println(new Repeated(0, 42));
    System.out.println(new Repeated(true));
    System.out.println(new Repeated(false));
  }
}
