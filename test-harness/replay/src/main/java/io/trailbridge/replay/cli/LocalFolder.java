package io.trailbridge.replay.cli;

import io.trailbridge.localbq.LocalBigQuery;
import io.trailbridge.replay.input.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder of {@code --local}: a local BigQuery's data, with the handler's journal beside it. */
record LocalFolder(Path path) {
  static final String DEFAULT = ".trailbridge/local";

  LocalBigQuery openOrCreate() {
    try {
      return LocalBigQuery.start(Files.createDirectories(data()));
    } catch (IOException e) {
      throw new InputException(path.toString(), "cannot be used as a folder for data: " + e, e);
    }
  }

  LocalBigQuery open() {
    if (!Files.isDirectory(data())) {
      throw new InputException(
          path.toString(),
          "nothing has been replayed into this folder. Give the --local that replay was given");
    }
    return openOrCreate();
  }

  private Path data() {
    return path.resolve("bigquery");
  }
}
