package io.trailbridge.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.Fields;
import io.trailbridge.change.Json;
import io.trailbridge.change.Operation;
import io.trailbridge.change.Position;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.MetaColumn;
import io.trailbridge.config.Settings;
import io.trailbridge.value.CivilTime;
import io.trailbridge.value.Limits;
import io.trailbridge.value.ValueWriter;
import io.trailbridge.value.Values;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one column of {@code metaColumnsTemplate}, in whatever type the table has for it. */
final class MetaWriter {
  private final MetaColumn column;
  private final ValueWriter writer;
  private final String replicat;
  private final int tag;

  /** Whether the column has the type that the three default keywords can write unparsed. */
  private final boolean usualType;

  private boolean firstRow = true;

  MetaWriter(
      int index, MetaColumn column, Layout.Column target, ValueWriter writer, Settings settings) {
    ColumnType type = requireNonNull(target.type());
    this.column = column;
    this.writer = writer;
    this.replicat = settings.pipeline().replicat();
    this.tag = Fields.tag(index, ValueWriter.wireType(type));
    this.usualType =
        type == Types.natural(describe(column), settings.values())
            && target.limits().equals(Limits.NONE);
  }

  /** The keyword's values, as if they came from a source column. */
  static SourceColumn describe(MetaColumn column) {
    String name = column.name();
    return switch (column.keyword()) {
      case TIMESTAMP, CURRENT_TIMESTAMP -> SourceColumn.of(name, SourceColumn.Type.INSTANT);
      case METADATA_CHANGED -> SourceColumn.of(name, SourceColumn.Type.BOOLEAN);
      case POSITION_NUMBER -> integer(name, Position.TRAIL_DIGITS);
      case SEQNO_NUMBER, RBA_NUMBER, OP_SEQNO_NUMBER, TIMESTAMP_MICRO, CURRENT_TIMESTAMP_MICRO ->
          integer(name, 18);
      default -> SourceColumn.of(name, SourceColumn.Type.TEXT);
    };
  }

  /** The kind is the row's: a key change can give a delete and an insert. */
  void write(Operation operation, Operation.Kind kind, Bytes out) {
    MetaColumn.Keyword keyword = column.keyword();
    if (usualType && keyword == MetaColumn.Keyword.OP_TYPE) {
      out.writeSmallVarint(tag);
      out.writeByte(1);
      out.writeByte(kind.letter());
    } else if (usualType && keyword == MetaColumn.Keyword.TIMESTAMP) {
      out.writeSmallVarint(tag);
      out.writeVarint(CivilTime.micros(operation.time()));
    } else if (usualType && keyword == MetaColumn.Keyword.POSITION && operation.rba() >= 0) {
      out.writeSmallVarint(tag);
      out.writeByte(Position.TRAIL_DIGITS);
      out.writeTenDigits(operation.seqno());
      out.writeTenDigits(operation.rba());
    } else {
      String text = text(operation, kind);
      if (text != null) {
        writer.write(text, out);
      }
    }
  }

  /** Null where the position is unset, as it may be in an initial load. */
  static @Nullable String position(Operation operation) {
    return operation.rba() < 0 ? null : tenDigits(operation.seqno()) + tenDigits(operation.rba());
  }

  private @Nullable String text(Operation operation, Operation.Kind kind) {
    SourceName name = operation.table().name();
    boolean placed = operation.rba() >= 0;
    return switch (column.keyword()) {
      case OP_TYPE -> String.valueOf(kind.letter());
      case POSITION, POSITION_NUMBER -> position(operation);
      case SEQNO, SEQNO_NUMBER -> placed ? Long.toString(operation.seqno()) : null;
      case RBA, RBA_NUMBER -> placed ? Long.toString(operation.rba()) : null;
      case TIMESTAMP -> utc(operation.time());
      case TIMESTAMP_MICRO -> Long.toString(CivilTime.micros(operation.time()));
      case CURRENT_TIMESTAMP -> utc(Instant.now());
      case CURRENT_TIMESTAMP_MICRO -> Long.toString(CivilTime.micros(Instant.now()));
      case CURRENT_TIMESTAMP_ISO8601 -> Instant.now().truncatedTo(ChronoUnit.MICROS).toString();
      case CATALOG -> name.catalog();
      case SCHEMA -> name.schema();
      case TABLE -> name.table();
      case OBJECT_NAME -> name.toString();
      case CSN -> operation.csn();
      case XID -> operation.xid();
      case OP_SEQNO, OP_SEQNO_NUMBER -> Integer.toString(operation.ordinal());
      case TX_IND -> placeInTransaction(operation);
      case TOKEN -> operation.context().token(column.argument()).orElse(null);
      case ALL_TOKENS -> Json.write(new TreeMap<>(operation.context().tokens()));
      case SYS -> System.getenv(column.argument());
      case ENV -> operation.context().environment(column.argument()).orElse(null);
      case JAVA_PROP -> System.getProperty(column.argument());
      case STATIC -> column.argument();
      case PRIMARY_KEY_COLUMNS ->
          joinKey(operation, ",", i -> operation.table().columns().get(i).name());
      case PRIMARY_KEYS -> joinKey(operation, "_", i -> keyValue(operation, kind, i));
      case METADATA_CHANGED -> Boolean.toString(takeFirstRow());
      case GROUP_NAME -> replicat;
    };
  }

  static String utc(Instant time) {
    return Values.timestampText(CivilTime.micros(time));
  }

  private boolean takeFirstRow() {
    boolean first = firstRow;
    firstRow = false;
    return first;
  }

  private static String placeInTransaction(Operation operation) {
    if (operation.ordinal() == 1) {
      return operation.last() ? "W" : "B";
    }
    return operation.last() ? "E" : "M";
  }

  private static String joinKey(Operation operation, String separator, IntFunction<String> part) {
    List<SourceColumn> columns = operation.table().columns();
    return IntStream.range(0, columns.size())
        .filter(i -> columns.get(i).key())
        .mapToObj(part)
        .collect(joining(separator));
  }

  private static String keyValue(Operation operation, Operation.Kind kind, int column) {
    boolean old = kind == Operation.Kind.DELETE && operation.before().has(column);
    RawImage image = old || !operation.after().has(column) ? operation.before() : operation.after();
    return image.has(column) ? requireNonNullElse(image.printed(column), "") : "";
  }

  private static String tenDigits(long number) {
    return String.format(Locale.ROOT, "%010d", number);
  }

  private static SourceColumn integer(String name, int digits) {
    return new SourceColumn(name, SourceColumn.Type.DECIMAL, digits, 0, false, false);
  }
}
