package io.trailbridge.replay.input.csv;

import io.trailbridge.replay.input.Cursor;
import io.trailbridge.replay.input.Extract;
import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import io.trailbridge.replay.input.TableDefinition;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rows of one table in CSV files. */
public final class CsvExtract implements Extract {
  private final List<InputFile> files;
  private final TableDefinition table;
  private final CsvOptions options;

  public CsvExtract(List<Path> files, TableDefinition table, CsvOptions options) {
    this.files = files.stream().map(InputFile::of).toList();
    this.table = table;
    this.options = options;
    Set<Path> seen = new HashSet<>();
    for (InputFile file : this.files) {
      if (!seen.add(file.path().toAbsolutePath().normalize())) {
        throw new InputException(file.name(), "is given twice");
      }
    }
  }

  @Override
  public TableDefinition table() {
    return table;
  }

  @Override
  public Cursor<Row> rows() {
    return Cursor.concat(files, file -> new CsvRows(file, table, options));
  }
}
