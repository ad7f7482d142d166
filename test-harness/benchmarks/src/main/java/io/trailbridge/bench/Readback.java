package io.trailbridge.bench;

import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.FormatOptions;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.WriteChannelConfiguration;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import io.trailbridge.localbq.LocalBigQuery;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes what contenders wrote, to check that rivals do the same job. */
record Readback(LocalBigQuery bigQuery, Site site, RowShape shape) {
  private static final int CHECKED_ROWS = 1000;

  /** Runs entrants once into the local BigQuery, and throws unless their rows are equal. */
  void requireEqual(Collection<Entrant> rivals) throws IOException {
    Workload workload = Workload.of(shape, CHECKED_ROWS);
    Set<List<?>> outputs = new HashSet<>();
    for (Entrant entrant : rivals) {
      if (entrant == Entrant.JSON_WRITER || entrant == Entrant.INSERT_ALL) {
        create(entrant.table(shape));
      }
      if (entrant != Entrant.FLOOR) {
        try (Contender contender = entrant.create(workload, site, entrant.table(shape))) {
          contender.run();
          outputs.add(contender.output(this));
        }
      }
    }
    if (outputs.size() != 1 || outputs.iterator().next().size() != CHECKED_ROWS) {
      throw new IllegalStateException("The %s rows of %s are not equal".formatted(shape, rivals));
    }
  }

  /** The rows of serialized ProtoRows messages, decoded to text. */
  static List<String> messages(RowShape shape, Stream<byte[]> requests) {
    Descriptors.Descriptor descriptor = new JsonRows(shape).descriptor();
    List<String> messages = new ArrayList<>();
    requests.forEach(request -> {
      try {
        for (ByteString row : ProtoRows.parseFrom(request).getSerializedRowsList()) {
          messages.add(DynamicMessage.parseFrom(descriptor, row).toString());
        }
      } catch (InvalidProtocolBufferException e) {
        throw new UncheckedIOException(e);
      }
    });
    return messages;
  }

  List<List<@Nullable String>> rows(String table) {
    return bigQuery.rows(
        "SELECT %s FROM %s.%s ORDER BY 1".formatted(columns(column -> ""), Site.DATASET, table));
  }

  void load(Path avro, String table) throws IOException {
    WriteChannelConfiguration load =
        WriteChannelConfiguration.newBuilder(TableId.of(Site.DATASET, table), FormatOptions.avro())
            .setUseAvroLogicalTypes(true)
            .build();
    try (OutputStream upload = Channels.newOutputStream(Site.client(site.rest()).writer(load))) {
      Files.copy(avro, upload);
    }
  }

  private void create(String table) {
    bigQuery.execute(
        "CREATE TABLE %s.%s (%s)"
            .formatted(Site.DATASET, table, columns(column -> " " + column.type())));
  }

  private String columns(Function<RowShape.Column, String> suffix) {
    return shape.allColumns().stream()
        .map(column -> "`" + column.name() + "`" + suffix.apply(column))
        .collect(joining(", "));
  }
}
