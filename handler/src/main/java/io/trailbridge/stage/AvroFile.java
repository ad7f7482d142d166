package io.trailbridge.stage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fault;
import io.trailbridge.fold.FoldedRow;
import io.trailbridge.state.PipelineFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Writes parts to one Avro file. Each row has one part's record, and NULL for the others. */
public final class AvroFile {
  /** Snappy needs a native library, which a temporary folder mounted noexec cannot load. */
  private static final CodecFactory CODEC =
      requireNonNullElse(CodecFactory.snappyCodec(), CodecFactory.deflateCodec(1));

  /**
   * Takes records that are encoded already, without the buffer that appendEncoded needs for each.
   */
  private static final class Encoded implements DatumWriter<Bytes> {
    @Override
    public void setSchema(Schema schema) {}

    @Override
    public void write(Bytes record, Encoder out) throws IOException {
      out.writeFixed(record.array(), 0, record.size());
    }
  }

  private AvroFile() {}

  /** Writes the file, and returns its number of rows. */
  public static long write(List<Part> parts, Path path) {
    List<Schema.Field> columns = new ArrayList<>();
    for (Part part : parts) {
      part.column = "p" + columns.size();
      columns.add(
          new Schema.Field(
              part.column,
              StagedColumns.nullable(StagedColumns.record("Part" + columns.size(), part.shape))));
    }
    Schema schema = Schema.createRecord("Staged", null, null, false, columns);
    try (DataFileWriter<Bytes> file = new DataFileWriter<>(new Encoded())) {
      // The default encoder takes a lock for every write.
      file.setEncoder(out -> EncoderFactory.get().binaryEncoder(out, null))
          .setCodec(CODEC)
          .create(schema, Channels.newOutputStream(PipelineFolder.open(path, CREATE_NEW, WRITE)));
      for (int i = 0; i < parts.size(); i++) {
        write(parts.get(i), i, parts.size() - i - 1, file);
      }
    } catch (IOException e) {
      throw Fault.onDisk(path, e);
    } catch (UncheckedIOException e) {
      throw Fault.onDisk(path, requireNonNull(e.getCause()));
    }
    return parts.stream().mapToLong(Part::rows).sum();
  }

  private static void write(
      Part part, int partsBefore, int partsAfter, DataFileWriter<Bytes> file) {
    AvroRows encoder = new AvroRows(part.shape, part.keys);
    Bytes record = new Bytes();
    record.writeZeros(partsBefore);
    record.writeByte(AvroRows.VALUE);
    part.content.accept(row -> {
      record.resize(partsBefore + 1);
      encoder.write(row, record);
      record.writeZeros(partsAfter);
      part.rows++;
      part.derives |= row.action == FoldedRow.Action.DERIVE;
      try {
        file.append(record);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    });
  }
}
