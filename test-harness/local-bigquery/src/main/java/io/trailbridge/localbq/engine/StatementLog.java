package io.trailbridge.localbq.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.syntax.Statement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes each distinct statement that clients send, with the schemas of the tables that it names,
 * for another analyser to judge. It does so only if a system property names a folder.
 */
final class StatementLog {
  private static final String FOLDER_PROPERTY = "trailbridge.statementLog";
  private static final Set<UUID> WRITTEN = new HashSet<>();

  private StatementLog() {}

  static synchronized void record(Statement.Written statement, Supplier<List<Table>> tables) {
    String folder = System.getProperty(FOLDER_PROPERTY, "");
    if (folder.isEmpty()) {
      return;
    }
    ObjectNode entry = Json.object().put("sql", statement.text());
    ObjectNode named = entry.putObject("tables");
    for (Table table : tables.get()) {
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
