package io.trailbridge.replay.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;

/** Lines of text in a temporary file. */
record Lines(InputFile file) {
  /** Writes every line of a cursor, and closes it. */
  static Lines of(Cursor<String> lines) {
    InputFile file = InputFile.temporary("the sorted copy of the input");
    try (lines;
        Writer out = Files.newBufferedWriter(file.path())) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        out.append(line).append('\n');
      }
    } catch (IOException e) {
      throw new InputException(
          file.name(), "cannot be written to " + file.path() + ": " + e.getMessage(), e);
    }
    return new Lines(file);
  }

  Cursor<String> read() {
    BufferedReader in = new BufferedReader(new InputStreamReader(file.open(), UTF_8));
    return Cursor.of(
        () -> {
          try {
            return in.readLine();
          } catch (IOException e) {
            throw file.unreadable(e);
          }
        },
        () -> file.close(in));
  }

  void delete() {
    file.path().toFile().delete();
  }
}
