package io.trailbridge.localbq.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes each distinct statement that clients send, with the schemas of the tables that it names,
 * for another analyser to judge. It does so only if a system property names a folder.
 */
final class StatementLog {
  private static final String FOLDER_PROPERTY = "trailbridge.statementLog";
  private static final Set<UUID> WRITTEN = new HashSet<>();

  private StatementLog() {}

  static boolean isOn() {
    return System.getProperty(FOLDER_PROPERTY) != null;
  }

  static synchronized void record(String sql, List<Table> tables) {
    String folder = System.getProperty(FOLDER_PROPERTY);
    ObjectNode entry = Json.object().put("sql", sql);
    ObjectNode named = entry.putObject("tables");
    for (Table table : tables) {
      ObjectNode described =
          named
              .putObject(table.id().toString())
              .put("ingestionTime", table.isPartitionedByIngestion());
      described.set("fields", table.published().withArray("/schema/fields"));
    }
    byte[] line = (entry + "\n").getBytes(UTF_8);
    try {
      if (WRITTEN.add(UUID.nameUUIDFromBytes(line))) {
        Path file =
            Files.createDirectories(Path.of(folder))
                .resolve(ProcessHandle.current().pid() + ".jsonl");
        Files.write(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write the statement log in " + folder, e);
    }
  }
}
