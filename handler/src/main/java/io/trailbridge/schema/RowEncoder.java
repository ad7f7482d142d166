package io.trailbridge.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.BadChange;
import io.trailbridge.change.Bytes;
import io.trailbridge.change.Operation;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.MetaColumn;
import io.trailbridge.config.Settings;
import io.trailbridge.value.Misfit;
import io.trailbridge.value.Rounding;
import io.trailbridge.value.ValueWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Parses and checks one table's values, and appends them as {@link Fields}. Every method that
 * writes throws {@link BadChange} with its output half written. Not safe for threads.
 */
public final class RowEncoder {
  private final Shape shape;
  private final Layout layout;
  private final String keyPrefix;
  private final ValueWriter[] writers;
  private final MetaWriter[] metaWriters;
  private final boolean[] required;
  private final int[] key;
  private final Rounding rounding;
  private final BitSet absent = new BitSet();

  /** Binds a blueprint to the table that exists, whose types win. */
  public RowEncoder(Blueprint blueprint, Layout layout, Settings settings) {
    this.layout = layout;
    this.keyPrefix = settings.pipeline().keyPrefix();
    this.rounding = settings.values().adjustScale() ? Rounding.allowed() : Rounding.NEVER;
    this.required = new boolean[blueprint.columns().size()];
    List<Shape.Column> columns = new ArrayList<>();
    List<ValueWriter> values = new ArrayList<>();
    List<MetaWriter> metas = new ArrayList<>();
    for (Blueprint.Column column : blueprint.columns()) {
      int index = columns.size();
      SourceColumn source = column.source();
      ColumnType type = layout.typeOf(column.name());
      Layout.Column target = layout.column(column.name()).orElseThrow();
      required[index] = target.required();
      // Rounding a key could make two rows one.
      Rounding consent = source.key() ? Rounding.NEVER : rounding;
      // A mirror without a key finds rows by every value, so equal ones must be spelt alike.
      SourceColumn spelt =
          blueprint.keyless() && blueprint.role() == Blueprint.Role.MIRROR
              ? source.asKey()
              : source;
      ValueWriter writer =
          new ValueWriter(
              index, spelt, type, target.limits(), consent, settings.values().sourceTimeZone());
      MetaColumn meta = column.meta();
      if (meta == null) {
        values.add(writer);
      } else {
        metas.add(new MetaWriter(index, meta, target, writer, settings));
      }
      boolean findsRows =
          source.key()
              || (blueprint.keyless()
                  && meta == null
                  && !source.large()
                  && type != ColumnType.JSON);
      SourceColumn.Type family = meta == null ? source.type() : null;
      columns.add(
          new Shape.Column(target.name(), type, source.name(), family, column.type(), findsRows));
    }
    this.writers = values.toArray(ValueWriter[]::new);
    this.metaWriters = metas.toArray(MetaWriter[]::new);
    this.shape =
        new Shape(
            blueprint.table(), blueprint.source(), columns, blueprint.keyless(), blueprint.own());
    this.key = shape.keyIndexes();
  }

  public Shape shape() {
    return shape;
  }

  public Layout layout() {
    return layout;
  }

  /**
   * Appends the source columns, each from the first image that has it.
   *
   * @return the columns that neither has, valid until the next call
   */
  public BitSet writeValues(RawImage first, RawImage second, Bytes out) {
    absent.clear();
    for (int column = 0; column < writers.length; column++) {
      RawImage image = first.has(column) ? first : second;
      if (image.has(column)) {
        write(image, column, out);
      } else {
        absent.set(column);
      }
    }
    return absent;
  }

  public void writeMeta(Operation operation, Operation.Kind kind, Bytes out) {
    for (int i = 0; i < metaWriters.length; i++) {
      try {
        metaWriters[i].write(operation, kind, out);
      } catch (Misfit misfit) {
        throw new BadChange(
            "meta column %s %s. Give it another name in %smetaColumnsTemplate"
                .formatted(origin(writers.length + i), misfit.getMessage(), keyPrefix));
      }
    }
  }

  /** Appends the key of the row that an update or delete changes. */
  public void writeOldKey(Operation operation, Bytes out) {
    for (int column : key) {
      // Without a key, the after image says nothing of which row was changed.
      boolean before = operation.before().has(column) || shape.keyless();
      RawImage image = before ? operation.before() : operation.after();
      if (!image.has(column)) {
        throw keyAbsent(column);
      }
      write(image, column, out);
    }
    takeAlteredCount();
  }

  /** Refuses an inserted row whose key the trail leaves out. */
  public void requireKey(RawImage row) {
    for (int column : key) {
      if (!row.has(column) && !shape.keyless()) {
        throw keyAbsent(column);
      }
    }
  }

  /** Compares the key's images as values, since an update's type does not always tell. */
  public boolean changesKey(Operation update) {
    for (int column : key) {
      if (!shape.keyless() && update.before().differs(update.after(), column)) {
        Bytes before = new Bytes();
        Bytes after = new Bytes();
        write(update.before(), column, before);
        write(update.after(), column, after);
        if (!before.contentEquals(after)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The refusal of a change that is too large, naming its largest column. */
  public BadChange tooLarge(Operation operation, int bytes, int limit) {
    RawImage row =
        operation.kind() == Operation.Kind.DELETE ? operation.before() : operation.after();
    int largest =
        IntStream.range(0, writers.length)
            .boxed()
            .max(
                Comparator.comparingInt(
                    i -> row.has(i) ? requireNonNullElse(row.printed(i), "").length() : 0))
            .orElseThrow();
    return new BadChange(
        ("the row is too large for BigQuery, with %s bytes where %s fit. Its largest column is %s;"
                + " leave that out with COLSEXCEPT in Extract")
            .formatted(bytes, limit, origin(largest)));
  }

  /** The values rounded since the last call. */
  public int takeAlteredCount() {
    return rounding.takeCount();
  }

  private void write(RawImage image, int column, Bytes out) {
    try {
      String text = image.text(column);
      if (text != null) {
        writers[column].write(text, out);
        return;
      }
      byte[] bytes = image.bytes(column);
      if (bytes != null) {
        writers[column].write(bytes, out);
      } else if (required[column]) {
        throw new BadChange(
            "column %s is NULL, but REQUIRED in BigQuery. Relax it with ALTER COLUMN ... DROP NOT NULL"
                .formatted(origin(column)));
      }
    } catch (Misfit misfit) {
      throw explain(misfit, column);
    }
  }

  private BadChange explain(Misfit misfit, int index) {
    Shape.Column column = shape.columns().get(index);
    boolean number = requireNonNull(column.family()).isExactNumber();
    boolean tooNarrow = number && misfit.kind() != Misfit.Kind.MALFORMED;
    String type = Names.setting(shape.source(), "type." + column.origin());
    List<String> remedies = new ArrayList<>();
    if (Types.widens(column.type(), column.declared())) {
      remedies.add("%s=%s".formatted(type, column.declared()));
    }
    if (misfit.kind() == Misfit.Kind.TOO_PRECISE && (shape.keyless() || !column.key())) {
      remedies.add(keyPrefix + "adjustScale=true to drop the extra digits");
    }
    if (tooNarrow) {
      remedies.add(keyPrefix + "mapLargeNumbersAsStrings=true");
    }
    remedies.add(
        column.type() == ColumnType.BYTES ? type + "=BYTES" : type + "=STRING to keep it as text");
    String reason =
        "the value of column %s %s. Set %s"
            .formatted(column.origin(), misfit.getMessage(), String.join(", or ", remedies));
    return tooNarrow ? new BadChange(reason, index) : new BadChange(reason);
  }

  private BadChange keyAbsent(int column) {
    String need =
        shape.keyless()
            ? "and a table without a key needs the whole old row. Name a key with KEYCOLS, or log"
                + " every column with ADD TRANDATA ... ALLCOLS"
            : "which is part of the key. Log the key columns with ADD TRANDATA";
    return new BadChange("the trail leaves out column %s, %s".formatted(origin(column), need));
  }

  private String origin(int column) {
    return shape.columns().get(column).origin();
  }
}
