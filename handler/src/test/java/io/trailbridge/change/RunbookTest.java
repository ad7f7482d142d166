package io.trailbridge.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunbookTest {
  @Test
  void hasASectionForEachKindOfFaultAndNoOther() throws IOException {
    assertThat(
            Files.readAllLines(Path.of("../docs/runbook.md")).stream()
                .filter(line -> line.startsWith("## ")))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Fault.Kind.values()).map(kind -> "## " + kind.runbookSection()).toList());
  }
}
