package io.trailbridge.audit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.cloud.bigquery.storage.v1.AnnotationsProto;
import com.google.cloud.bigquery.storage.v1.ProtoSchema;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldOptions;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.change.Position;
import io.trailbridge.config.ColumnType;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.Shape;
import io.trailbridge.value.ValueWriter;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The protobuf form of one shape's audit rows. A row opens with {@code _stream} and {@code
 * _sequence} at fixed widths, so that the first can be filled in when the stream is known.
 */
final class RowFormat {
  /** Field 1 of a ProtoRows message, so that a run of rows is such a message. */
  private static final int ROW_TAG = Fields.tag(0, Fields.DELIMITED);

  /** Tags have this bit set, which gives them all nine bytes. */
  static final long TAG_BIT = 1L << 62;

  private static final int TAG_BYTES = 9;
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final List<OwnColumn> OWN =
      List.of(OwnColumn.STREAM, OwnColumn.SEQUENCE, OwnColumn.MISSING, OwnColumn.BEFORE);

  private final Shape shape;
  private final ProtoSchema schema;
  private final byte[] opening;
  private final int streamOffset;
  private long tag = TAG_BIT;

  RowFormat(Shape shape) {
    this.shape = shape;
    DescriptorProto.Builder row = DescriptorProto.newBuilder().setName("Row");
    for (int i = 0; i < shape.columns().size(); i++) {
      row.addField(field(i, shape.columns().get(i).name(), shape.columns().get(i).type()));
    }
    OWN.stream()
        .filter(shape::has)
        .forEach(own -> row.addField(field(indexOf(own), shape.nameOf(own), own.type())));
    this.schema = ProtoSchema.newBuilder().setProtoDescriptor(row).build();

    Bytes bytes = new Bytes();
    bytes.writeVarint(tagOf(OwnColumn.STREAM));
    this.streamOffset = bytes.size();
    bytes.writeVarint(TAG_BIT);
    bytes.writeVarint(tagOf(OwnColumn.SEQUENCE));
    bytes.writeByte(Position.TEXT_LENGTH);
    this.opening = Arrays.copyOf(bytes.array(), bytes.size());
  }

  Shape shape() {
    return shape;
  }

  ProtoSchema schema() {
    return schema;
  }

  int tagOf(OwnColumn column) {
    return Fields.tag(indexOf(column), ValueWriter.wireType(column.type()));
  }

  /** Starts a row, and returns what {@link Bytes#endDelimited} needs to end it. */
  int beginRow(Position position, Bytes out) {
    out.writeByte(ROW_TAG);
    int start = out.beginDelimited();
    out.write(opening);
    position.writeText(out);
    return start;
  }

  /**
   * Sets {@code _stream} in every row. Later rows are begun with the same tag, so that they need no
   * second pass while their stream lasts.
   */
  void stamp(Chunk chunk, long newTag) {
    if (chunk.tag == newTag) {
      return;
    }
    Bytes encoded = new Bytes();
    encoded.writeVarint(newTag);
    System.arraycopy(encoded.array(), 0, opening, streamOffset, TAG_BYTES);
    Bytes rows = chunk.bytes();
    for (Fields row = new Fields().over(rows); row.column() != Fields.END; row.advance()) {
      System.arraycopy(opening, streamOffset, rows.array(), row.start() + streamOffset, TAG_BYTES);
    }
    tag = newTag;
    chunk.tag = newTag;
  }

  /** What a row that is begun now has in {@code _stream}. */
  long tag() {
    return tag;
  }

  Position positionOf(Bytes rows, long index) {
    Fields row = new Fields().over(rows);
    for (long i = 0; i < index; i++) {
      row.advance();
    }
    return Position.parse(
        new String(rows.array(), row.start() + opening.length, Position.TEXT_LENGTH, US_ASCII));
  }

  private int indexOf(OwnColumn column) {
    return shape.columns().size() + OWN.indexOf(column);
  }

  private static FieldDescriptorProto field(int index, String name, ColumnType type) {
    FieldDescriptorProto.Builder field =
        FieldDescriptorProto.newBuilder()
            .setNumber(index + 1)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL)
            .setType(
                switch (type) {
                  case INT64, TIME, DATETIME, TIMESTAMP -> FieldDescriptorProto.Type.TYPE_INT64;
                  case DATE -> FieldDescriptorProto.Type.TYPE_INT32;
                  case BOOL -> FieldDescriptorProto.Type.TYPE_BOOL;
                  case FLOAT64 -> FieldDescriptorProto.Type.TYPE_DOUBLE;
                  case STRING, JSON -> FieldDescriptorProto.Type.TYPE_STRING;
                  case NUMERIC, BIGNUMERIC, BYTES -> FieldDescriptorProto.Type.TYPE_BYTES;
                });
    if (PLAIN_NAME.matcher(name).matches()) {
      return field.setName(name).build();
    }
    return field
        .setName("_field_" + index)
        .setOptions(FieldOptions.newBuilder().setExtension(AnnotationsProto.columnName, name))
        .build();
  }
}
