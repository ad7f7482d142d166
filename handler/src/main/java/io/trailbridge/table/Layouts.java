package io.trailbridge.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.Clustering;
import com.google.cloud.bigquery.EncryptionConfiguration;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.RangePartitioning;
import com.google.cloud.bigquery.Schema;
import com.google.cloud.bigquery.StandardSQLTypeName;
import com.google.cloud.bigquery.StandardTableDefinition;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TableInfo;
import com.google.cloud.bigquery.TimePartitioning;
import io.trailbridge.change.Fault;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.ColumnType;
import io.trailbridge.config.TableOptions;
import io.trailbridge.schema.Layout;
import io.trailbridge.schema.Names;
import io.trailbridge.value.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts between a {@link Layout} and Google's description of a table. */
public final class Layouts {
  private Layouts() {}

  public static TableId id(TableRef table) {
    return TableId.of(table.project(), table.dataset(), table.table());
  }

  public static @Nullable EncryptionConfiguration encryption(@Nullable String kmsKey) {
    return kmsKey == null
        ? null
        : EncryptionConfiguration.newBuilder().setKmsKeyName(kmsKey).build();
  }

  static TableInfo toGoogle(Layout layout, Map<String, String> labels, @Nullable String kmsKey) {
    List<Field> fields = new ArrayList<>();
    for (Layout.Column column : layout.columns().values()) {
      StandardSQLTypeName type = StandardSQLTypeName.valueOf(layout.typeOf(column.name()).name());
      fields.add(Field.newBuilder(column.name(), type).setMode(Field.Mode.NULLABLE).build());
    }
    StandardTableDefinition.Builder table =
        StandardTableDefinition.newBuilder().setSchema(Schema.of(fields));
    if (layout.partitioning() instanceof TableOptions.ByTime time) {
      table.setTimePartitioning(
          TimePartitioning.newBuilder(TimePartitioning.Type.valueOf(time.unit()))
              .setField(time.column())
              .build());
    } else if (layout.partitioning() instanceof TableOptions.ByRange range) {
      RangePartitioning.Range bounds =
          RangePartitioning.Range.newBuilder()
              .setStart(range.start())
              .setEnd(range.end())
              .setInterval(range.interval())
              .build();
      table.setRangePartitioning(
          RangePartitioning.newBuilder().setField(range.column()).setRange(bounds).build());
    }
    if (!layout.clusterBy().isEmpty()) {
      table.setClustering(Clustering.newBuilder().setFields(layout.clusterBy()).build());
    }
    return TableInfo.newBuilder(id(layout.table()), table.build())
        .setLabels(labels)
        .setEncryptionConfiguration(encryption(kmsKey))
        .build();
  }

  static Layout fromGoogle(TableRef name, TableInfo info) {
    if (!(info.getDefinition() instanceof StandardTableDefinition table)) {
      throw new Fault(
          Fault.Kind.TABLE_SETUP,
          "%s is a %s, not a table. Map the source to another name."
              .formatted(name, info.getDefinition().getType()));
    }
    Map<String, Layout.Column> columns = new LinkedHashMap<>();
    if (table.getSchema() != null) {
      table
          .getSchema()
          .getFields()
          .forEach(field -> columns.put(Names.folded(field.getName()), column(field)));
    }
    TimePartitioning time = table.getTimePartitioning();
    return new Layout(
        name,
        columns,
        partitioning(table),
        Boolean.TRUE.equals(info.getRequirePartitionFilter())
            || (time != null && Boolean.TRUE.equals(time.getRequirePartitionFilter())),
        table.getClustering() == null ? List.of() : table.getClustering().getFields(),
        requireNonNullElse(info.getLabels(), Map.of()),
        info.getEncryptionConfiguration() == null
            ? null
            : info.getEncryptionConfiguration().getKmsKeyName(),
        table.getStreamingBuffer() != null || requireNonNullElse(table.getNumRows(), 0L) > 0);
  }

  private static TableOptions.Partitioning partitioning(StandardTableDefinition table) {
    TimePartitioning time = table.getTimePartitioning();
    if (time != null) {
      return new TableOptions.ByTime(time.getField(), time.getType().name());
    }
    RangePartitioning ranges = table.getRangePartitioning();
    if (ranges == null) {
      return new TableOptions.Unpartitioned();
    }
    RangePartitioning.Range range = requireNonNull(ranges.getRange());
    return new TableOptions.ByRange(
        requireNonNull(ranges.getField()), range.getStart(), range.getEnd(), range.getInterval());
  }

  private static Layout.Column column(Field field) {
    String typeName = String.valueOf(field.getType().getStandardType());
    ColumnType type =
        Stream.of(ColumnType.values())
            .filter(
                known -> known.name().equals(typeName) && field.getMode() != Field.Mode.REPEATED)
            .findAny()
            .orElse(null);
    return new Layout.Column(
        field.getName(),
        type,
        limits(field),
        field.getMode() == Field.Mode.REQUIRED,
        field.getDefaultValueExpression() != null,
        field.getCollation() != null && !field.getCollation().isEmpty(),
        field.getPolicyTags() != null);
  }

  private static Limits limits(Field field) {
    if (field.getPrecision() != null) {
      int scale = requireNonNullElse(field.getScale(), 0L).intValue();
      return new Limits(Limits.UNLIMITED, field.getPrecision().intValue() - scale, scale);
    }
    Long length = field.getMaxLength();
    return length == null ? Limits.NONE : new Limits(length, Limits.UNLIMITED, Limits.UNLIMITED);
  }
}
