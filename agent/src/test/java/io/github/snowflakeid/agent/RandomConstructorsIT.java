package io.github.snowflakeid.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Machine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded constructors of nested branches, loops, handlers and writes, run along many paths. */
class RandomConstructorsIT {
  private static final int CLASSES = 200;
  private static final int PATHS = 40;

  /** Each run prints the last set value written on this, its ID, the IDs drawn, and other's ID. */
  private static final String RUNNER =
      """
      abstract class Probe {
        static java.util.Random random;
        static long given;
        Probe(Object ignored) {}
        abstract long id();
        static boolean coin() { return random.nextBoolean(); }
        static void risk() { if (coin()) throw new IllegalStateException(); }
        static long value() { return coin() ? 0 : (given = -1 - random.nextInt(99)); }
        static void run(java.util.function.UnaryOperator<Probe> constructor, int paths) {
          for (int seed = 0; seed < paths; seed++) {
            random = new java.util.Random(seed * 7919L);
            Probe other = SnowflakeIds.without(() -> constructor.apply(null));
            given = 0;
            long before = SnowflakeIds.next();
            long id = constructor.apply(other).id();
            long drawn = SnowflakeIds.next() - before - 1;
            System.out.println(given + " " + id + " " + drawn + " " + other.id() + " " + other);
          }
        }
      }
      """;

  private final Random random = new Random(1);
  private int names;

  @Test
  void theLastSetValueWinsAndAtMostOneIdIsDrawn(@TempDir Path folder) throws IOException {
    StringBuilder source = new StringBuilder(RUNNER);
    StringBuilder main = new StringBuilder("class Main { public static void main(String[] a) {");
    for (int i = 0; i < CLASSES; i++) {
      source.append(entity("E" + i));
      main.append(
          "Probe.run(o -> o == null ? new E%1$d() : new E%1$d((E%1$d) o), %2$d);\n"
              .formatted(i, PATHS));
    }
    Path classes = Sources.compile(folder, 17, source + "" + main + "}}");

    List<String> runs =
        Counting.jvm(folder, 17)
            .agent()
            .classPath(classes, Machine.jar("annotations"))
            .run("Main")
            .succeeded()
            .lines();

    assertThat(runs).hasSize(CLASSES * PATHS);
    assertThat(runs)
        .allMatch(run -> run.matches("(0 [1-9]\\d* 1|(-\\d+) \\2 [01]) 0 \\S+"))
        .anyMatch(run -> run.startsWith("0"))
        .anyMatch(run -> run.startsWith("-"));
  }

  private String entity(String name) {
    return """
        class NAME extends Probe {
          @SnowflakeId long id%s;
          long copy;
          long id() { return id; }
          NAME() { super(null); }
          NAME(NAME other) { %s; NAME self = this; %s %s }
        }
        """
        .formatted(
            random.nextInt(4) == 0 ? " = 0" : "",
            random.nextInt(4) == 0 ? "this()" : "super(coin() ? new Object() : other)",
            statement(3),
            statement(3))
        .replace("NAME", name);
  }

  private String statement(int depth) {
    String name = "v" + names++;
    return switch (random.nextInt(depth == 0 ? 8 : 15)) {
      case 0 -> "id = value();";
      case 1 -> "self.id = coin() ? value() : 0;";
      case 2 -> "copy = id = value();";
      case 3 -> "other.id = 0;";
      case 4 -> "other.id = (copy = id) * 0;";
      case 5 -> "if (coin()) return;";
      case 6 -> "copy += new long[] {id}[0];";
      case 7 ->
          "id = switch (random.nextInt(2)) { case 0 -> 0; default -> {"
              + " try { risk(); yield value(); } catch (IllegalStateException "
              + name
              + ") { yield 0; } } };";
      case 8, 9 -> "if (coin()) {" + statement(depth - 1) + "} else {" + statement(depth - 1) + "}";
      case 10 -> "while (coin()) {" + statement(depth - 1) + statement(depth - 1) + "}";
      case 11 ->
          "try { risk(); %s risk(); } catch (IllegalStateException %s) { %s }"
              .formatted(statement(depth - 1), name, statement(depth - 1));
      case 12 -> "try {" + statement(depth - 1) + "} finally {" + statement(depth - 1) + "}";
      case 13 -> "synchronized (this) {" + statement(depth - 1) + "}";
      default ->
          "switch (random.nextInt(3)) { case 0: %s case 1: break; default: %s }"
              .formatted(statement(depth - 1), statement(depth - 1));
    };
  }
}
