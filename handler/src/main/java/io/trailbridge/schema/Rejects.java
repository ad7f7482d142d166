package io.trailbridge.schema;

import io.trailbridge.change.Json;
import io.trailbridge.change.Operation;
import io.trailbridge.change.RawImage;
import io.trailbridge.change.SourceColumn;
import io.trailbridge.change.SourceName;
import io.trailbridge.change.SourceTable;
import io.trailbridge.change.TableRef;
import io.trailbridge.config.Settings;
import io.trailbridge.config.TableOptions;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rejects table, whose rows are inserts like any others. */
public final class Rejects {
  /** The characters kept of one image: with both, even escaped, a row fits a request. */
  private static final int MAX_IMAGE = 1_000_000;

  private static final SourceTable TABLE =
      new SourceTable(
          new SourceName("", "", "rejects"),
          List.of(
              text("table_name"),
              text("optype"),
              text("position"),
              SourceColumn.of("timestamp", SourceColumn.Type.INSTANT),
              text("reason"),
              text("before"),
              text("after")));

  private Rejects() {}

  public static Blueprint blueprint(TableRef table, Settings settings) {
    List<Blueprint.Column> columns =
        TABLE.columns().stream()
            .map(c ->
                new Blueprint.Column(c.name(), Types.natural(c, settings.values()), false, c, null))
            .toList();
    Blueprint.Role role = Blueprint.Role.of(settings);
    Map<OwnColumn, String> own = new EnumMap<>(OwnColumn.class);
    if (role == Blueprint.Role.AUDIT) {
      Stream.of(OwnColumn.SEQUENCE, OwnColumn.STREAM).forEach(c -> own.put(c, c.usualName()));
    }
    TableOptions options = new TableOptions(null, null, Map.of(), null, false, Map.of(), Map.of());
    return new Blueprint(table, TABLE.name(), role, columns, true, own, options);
  }

  /** The row that records an operation. */
  public static RawImage row(Operation operation, String reason) {
    List<SourceColumn> columns = operation.table().columns();
    return row(
        operation.table().name(),
        operation.kind(),
        MetaWriter.position(operation),
        operation.time(),
        reason,
        operation.before().printed(columns, column -> true),
        operation.after().printed(columns, column -> true));
  }

  /** The row that records a change, whose images map column names to printed values. */
  public static RawImage row(
      SourceName table,
      Operation.Kind kind,
      @Nullable String position,
      Instant time,
      String reason,
      Map<String, @Nullable String> before,
      Map<String, @Nullable String> after) {
    RawImage row = new RawImage(TABLE.columns().size());
    row.setText(0, table.toString());
    row.setText(1, String.valueOf(kind.letter()));
    row.setText(2, position);
    row.setText(3, MetaWriter.utc(time));
    row.setText(4, reason);
    row.setText(5, json(before));
    row.setText(6, json(after));
    return row;
  }

  private static @Nullable String json(Map<String, @Nullable String> image) {
    if (image.isEmpty()) {
      return null;
    }
    String json = Json.write(image);
    if (json.length() > MAX_IMAGE) {
      int most = MAX_IMAGE / image.size();
      Map<String, @Nullable String> cut = new LinkedHashMap<>(image);
      cut.replaceAll((column, value) ->
          value == null || value.length() <= most
              ? value
              : value.substring(0, most) + "... (cut from " + value.length() + " characters)");
      json = Json.write(cut);
    }
    // Half a surrogate pair may be why the change is here; as an escape it can be stored.
    return Pattern.compile("\\p{Cs}")
        .matcher(json)
        .replaceAll(half -> "\\\\u" + Integer.toHexString(half.group().charAt(0)));
  }

  private static SourceColumn text(String name) {
    return SourceColumn.of(name, SourceColumn.Type.TEXT);
  }
}
