package io.github.snowflakeid.examples.helpers;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.rigs.Jvm;
import io.github.snowflakeid.rigs.Machine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainIT {
  @Test
  void helpersAssignRisingIdsWithOnlyTheAnnotationsJar(@TempDir Path folder) {
    List<String> lines =
        Jvm.in(folder)
            .classPath(Machine.locationOf(Main.class), Machine.jar("annotations"))
            .run(Main.class.getName())
            .succeeded()
            .lines();

    List<Long> ids = lines.stream().map(line -> Long.valueOf(line.split(" ", -1)[1])).toList();
    assertThat(ids).hasSize(3).doesNotContain(0L).doesNotHaveDuplicates().isSorted();
    assertThat(lines.subList(1, 3)).allMatch(line -> line.endsWith(" for " + ids.get(0)));
  }
}
