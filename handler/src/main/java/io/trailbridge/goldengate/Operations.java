package io.trailbridge.goldengate;

import static java.util.Objects.requireNonNull;

import io.trailbridge.change.Fault;
import io.trailbridge.change.Operation;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import oracle.goldengate.datasource.DsColumn;
import oracle.goldengate.datasource.DsOperation;
import oracle.goldengate.datasource.DsToken;
import oracle.goldengate.datasource.meta.TableMetaData;
import org.jspecify.annotations.Nullable;

/** Copies GoldenGate's operations, which may not outlive their callback. */
public final class Operations {
  private final Map<String, Known> definitions = new HashMap<>();
  private @Nullable Known last;

  private static final class Known {
    final TableMetaData metaData;
    final SourceTable table;
    final boolean[] binary;

    Known(TableMetaData metaData) {
      this.metaData = metaData;
      this.table = Definitions.read(metaData);
      this.binary = new boolean[table.columns().size()];
      for (int i = 0; i < binary.length; i++) {
        binary[i] = table.columns().get(i).type() == SourceColumn.Type.BINARY;
      }
    }

    @SuppressWarnings("ReferenceEquality") // Comparing columns would cost more than the row.
    boolean describes(DsOperation operation) {
      return metaData == operation.getTableMetaData();
    }
  }

  private record Lookups(DsOperation operation) implements Operation.Context {
    @Override
    public Optional<String> token(String key) {
      return Optional.ofNullable(operation.getToken(key))
          .filter(DsToken::isSet)
          .map(DsToken::getValue);
    }

    @Override
    public Map<String, String> tokens() {
      Map<String, String> values = new HashMap<>();
      operation
          .getTokens()
          .keySet()
          .forEach(key -> token(key).ifPresent(value -> values.put(key, value)));
      return values;
    }

    @Override
    public Optional<String> environment(String name) {
      return Optional.ofNullable(operation.getEnv("GGENVIRONMENT", name));
    }
  }

  /**
   * Makes every table's next operation read its metadata again, which may have changed in place.
   */
  public void forgetDefinitions() {
    definitions.clear();
    last = null;
  }

  public Operation read(DsOperation operation) {
    Known known = known(operation);
    Operation.Kind kind = kind(operation, known.table);
    RawImage before = RawImage.NONE;
    RawImage after = RawImage.NONE;
    if (kind != Operation.Kind.TRUNCATE) {
      List<DsColumn> columns = operation.getColumns();
      int count = known.binary.length;
      if (columns.size() > count) {
        throw refusal(operation, known.table, "has more columns than its table's definition");
      }
      before = kind == Operation.Kind.INSERT ? before : new RawImage(count);
      after = new RawImage(count);
      for (int i = 0; i < columns.size(); i++) {
        DsColumn column = columns.get(i);
        copy(column.getAfter(), known, i, after);
        if (kind != Operation.Kind.INSERT) {
          copy(column.getBefore(), known, i, before);
        }
      }
    }
    return new Operation(
        known.table,
        kind,
        operation.getPositionSeqno(),
        operation.getPositionRba(),
        operation.getTimestamp().getInstant(),
        orNull(operation.getCsnStr()),
        orNull(operation.getXidStr()),
        operation.getOperationSeqno(),
        operation.isLast(),
        before,
        after,
        new Lookups(operation));
  }

  /** The image is asked, never its text, where SQL NULL reads as the word NULL. */
  private static void copy(@Nullable DsColumn image, Known known, int column, RawImage into) {
    if (image == null) {
      return;
    }
    if (image.isValueNull()) {
      into.setNull(column);
    } else if (known.binary[column] && image.hasBinaryValue()) {
      into.setBytes(column, requireNonNull(image.getBinary()));
    } else {
      into.setText(column, image.getValue());
    }
  }

  private Known known(DsOperation operation) {
    Known known = last;
    if (known == null || !known.describes(operation)) {
      String name = operation.getTableName().getOriginalName();
      known = definitions.get(name);
      if (known == null || !known.describes(operation)) {
        known = new Known(operation.getTableMetaData());
        definitions.put(name, known);
      }
      last = known;
    }
    return known;
  }

  private static Operation.Kind kind(DsOperation operation, SourceTable table) {
    DsOperation.OpType type = operation.getOperationType();
    if (type.isInsert()) {
      return Operation.Kind.INSERT;
    }
    if (type.isUpdate()) {
      return Operation.Kind.UPDATE;
    }
    if (type.isDelete()) {
      return Operation.Kind.DELETE;
    }
    if (type.isTruncate()) {
      return Operation.Kind.TRUNCATE;
    }
    throw refusal(operation, table, "is of the unknown type " + type.name());
  }

  private static Fault refusal(DsOperation operation, SourceTable table, String problem) {
    return new Fault(
        Fault.Kind.BAD_CHANGE,
        "The operation on %s at position %s %s. Check the Extract's settings, or leave the table out with MAPEXCLUDE."
            .formatted(table.name(), operation.getPosition(), problem));
  }

  private static @Nullable String orNull(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }
}
