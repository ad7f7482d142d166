package io.trailbridge.bench;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.goldengate.Definitions;
import io.trailbridge.schema.Blueprint;
import io.trailbridge.schema.RowEncoder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The handler's parsing and encoding. Like the baselines, it parses the meta columns from text. */
final class HandlerEncoding implements Contender {
  private final RowShape shape;
  private final RowEncoder encoder;
  private final List<List<RawImage>> batches;
  private final Bytes request = new Bytes();

  HandlerEncoding(Workload workload, Site site, String table) {
    shape = workload.shape();
    Settings settings = site.properties(table).settings();
    Blueprint blueprint =
        Blueprint.of(
            Definitions.read(Trail.table(table, shape.allColumns())),
            new TableRef(Site.PROJECT, Site.DATASET, table),
            settings,
            null);
    encoder = new RowEncoder(blueprint, blueprint.layout(), settings);
    batches =
        workload.batches().stream()
            .map(batch -> batch.stream().map(HandlerEncoding::image).toList())
            .toList();
  }

  @Override
  public void run() {
    batches.forEach(this::encode);
  }

  @Override
  public List<?> output(Readback readback) {
    return Readback.messages(
        shape, batches.stream().map(batch -> Arrays.copyOf(encode(batch).array(), request.size())));
  }

  private Bytes encode(List<RawImage> batch) {
    request.resize(0);
    for (RawImage row : batch) {
      request.writeByte(Fields.tag(0, Fields.DELIMITED));
      int start = request.beginDelimited();
      BitSet _ = encoder.writeValues(row, RawImage.NONE, request);
      request.endDelimited(start);
    }
    return request;
  }

  private static RawImage image(@Nullable String[] row) {
    RawImage image = new RawImage(row.length);
    IntStream.range(0, row.length).forEach(column -> image.setText(column, row[column]));
    return image;
  }
}
