package io.trailbridge.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.change.BadChange;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fault;
import io.trailbridge.change.Fields;
import io.trailbridge.change.Json;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.config.Settings;
import io.trailbridge.config.TableOptions;
import io.trailbridge.config.TargetSettings;
import io.trailbridge.schema.OwnColumn;
import io.trailbridge.schema.RowEncoder;
import io.trailbridge.schema.Shape;
import io.trailbridge.value.Values;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the operations of one shape into audit rows. */
final class AuditRows {
  /** With the rest of a chunk and the descriptor, a change still fits a request of 20 MB. */
  static final int MAX_CHANGE_BYTES = 19_000_000;

  private final RowEncoder encoder;
  private final RowFormat format;
  private final Settings settings;
  private final boolean recordsOldValues;
  private final int timePartitionColumn;

  // Compressed updates tend to repeat a pattern, so the last one's text is kept.
  private final BitSet lastAbsent = new BitSet();
  private byte[] lastMissing = new byte[0];

  AuditRows(RowEncoder encoder, Settings settings) {
    Shape shape = encoder.shape();
    this.encoder = encoder;
    this.format = new RowFormat(shape);
    this.settings = settings;
    this.recordsOldValues = shape.has(OwnColumn.BEFORE);
    Optional<String> partition =
        encoder
            .layout()
            .partitionColumn()
            .filter(name -> encoder.layout().partitioning() instanceof TableOptions.ByTime);
    this.timePartitionColumn =
        IntStream.range(0, shape.columns().size())
            .filter(
                i -> partition.filter(shape.columns().get(i).name()::equalsIgnoreCase).isPresent())
            .findAny()
            .orElse(-1);
  }

  RowFormat format() {
    return format;
  }

  int takeAlteredCount() {
    return encoder.takeAlteredCount();
  }

  /**
   * Appends an operation's rows, and returns how many there are.
   *
   * @throws BadChange with the output half written
   */
  int write(Operation operation, Position position, Bytes out) {
    int start = out.size();
    int rows = 1;
    RawImage before = operation.before();
    RawImage after = operation.after();
    if (operation.kind() == Operation.Kind.DELETE) {
      writeRow(operation, Operation.Kind.DELETE, position, before, after, out);
    } else if (operation.kind() == Operation.Kind.UPDATE && splitsKeyChange(operation, position)) {
      writeRow(operation, Operation.Kind.DELETE, position, before, keyOf(operation), out);
      writeRow(operation, Operation.Kind.INSERT, position.next(), after, before, out);
      rows = 2;
    } else {
      writeRow(operation, operation.kind(), position, after, before, out);
    }
    if (out.size() - start > MAX_CHANGE_BYTES) {
      throw encoder.tooLarge(operation, out.size() - start, MAX_CHANGE_BYTES);
    }
    return rows;
  }

  /** Appends a row that is complete as it is, as those of the rejects table are. */
  void writePlain(RawImage row, Position position, Bytes out) {
    int start = format.beginRow(position, out);
    BitSet unused = encoder.writeValues(row, RawImage.NONE, out);
    out.endDelimited(start);
  }

  private boolean splitsKeyChange(Operation update, Position position) {
    TargetSettings.KeyUpdates handling = settings.target().pkUpdateHandling();
    if (handling == TargetSettings.KeyUpdates.UPDATE || !encoder.changesKey(update)) {
      return false;
    }
    if (handling == TargetSettings.KeyUpdates.ABEND) {
      throw new Fault(
          Fault.Kind.BAD_CHANGE,
          "The update of %s at %s changes its key, and %spkUpdateHandling is abend. Set it to delete-insert or update."
              .formatted(format.shape().table(), position, settings.pipeline().keyPrefix()));
    }
    return true;
  }

  /** The key in the after image, for the parts of an old key that did not change. */
  private static RawImage keyOf(Operation update) {
    List<SourceColumn> columns = update.table().columns();
    return update.after().only(column -> columns.get(column).key());
  }

  private void writeRow(
      Operation operation,
      Operation.Kind kind,
      Position position,
      RawImage first,
      RawImage second,
      Bytes out) {
    int start = format.beginRow(position, out);
    int values = out.size();
    BitSet absent = encoder.writeValues(first, second, out);
    encoder.writeMeta(operation, kind, out);
    if (timePartitionColumn >= 0) {
      checkPartition(new Fields().over(out.array(), values, out.size()));
    }
    if (!absent.isEmpty() && kind != Operation.Kind.TRUNCATE) {
      out.writeVarint(format.tagOf(OwnColumn.MISSING));
      out.writeDelimited(missing(absent));
    }
    if (recordsOldValues && kind == Operation.Kind.UPDATE) {
      writeOldValues(operation, out);
    }
    out.endDelimited(start);
  }

  private byte[] missing(BitSet absent) {
    if (!absent.equals(lastAbsent)) {
      List<Shape.Column> columns = format.shape().columns();
      StringJoiner names = new StringJoiner(",");
      absent.stream().forEach(column -> names.add(columns.get(column).name()));
      lastMissing = names.toString().getBytes(UTF_8);
      lastAbsent.clear();
      lastAbsent.or(absent);
    }
    return lastMissing;
  }

  private void writeOldValues(Operation update, Bytes out) {
    RawImage before = update.before();
    Map<String, @Nullable String> changed =
        before.printed(update.table().columns(), column -> before.differs(update.after(), column));
    if (!changed.isEmpty()) {
      out.writeVarint(format.tagOf(OwnColumn.BEFORE));
      out.writeDelimited(Json.write(changed).getBytes(UTF_8));
    }
  }

  /** One such row would fail its whole request, after the transaction's other rows had landed. */
  private void checkPartition(Fields fields) {
    if (!fields.seek(timePartitionColumn)) {
      return;
    }
    Shape.Column column = format.shape().columns().get(timePartitionColumn);
    LocalDate day = LocalDate.ofEpochDay(Values.epochDay(column.type(), fields));
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    if (day.isBefore(today.minusYears(10)) || day.isAfter(today.plusYears(1))) {
      throw new BadChange(
          ("the value of partition column %s is outside what BigQuery accepts from a stream, ten"
               + " years back to one ahead. Write to a table that is partitioned by ingestion time")
              .formatted(column.origin()));
    }
  }
}
