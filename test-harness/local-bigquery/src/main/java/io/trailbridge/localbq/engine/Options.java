package io.trailbridge.localbq.engine;

import static java.util.Objects.requireNonNull;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Kind;
import io.trailbridge.localbq.model.Table;
import io.trailbridge.localbq.model.Type;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.syntax.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Turns the OPTIONS and PARTITION BY of DDL into properties of REST resources. */
record Options(Session session) {
  private static final Type LABELS =
      Type.arrayOf(
          new Type(
              Kind.STRUCT,
              List.of(new Type.Member("", Type.STRING), new Type.Member("", Type.STRING))));

  /** A copy of a table or dataset with the options set. NULL removes one. */
  ObjectNode applied(ObjectNode resource, Map<String, Expr> options) {
    ObjectNode base = resource.deepCopy();
    ObjectNode patch = Json.object();
    for (Map.Entry<String, Expr> option : options.entrySet()) {
      switch (option.getKey()) {
        case "description", "location" ->
            patch.put(option.getKey(), (String) value(option, Type.STRING));
        case "friendly_name" -> patch.put("friendlyName", (String) value(option, Type.STRING));
        case "require_partition_filter" ->
            patch.put("requirePartitionFilter", (Boolean) value(option, Type.BOOL));
        case "kms_key_name" ->
            patch
                .putObject("encryptionConfiguration")
                .put("kmsKeyName", (String) value(option, Type.STRING));
        case "default_kms_key_name" ->
            patch
                .putObject("defaultEncryptionConfiguration")
                .put("kmsKeyName", (String) value(option, Type.STRING));
        case "default_table_expiration_days" -> patch.put("defaultTableExpirationMs", days(option));
        case "partition_expiration_days" -> {
          if (!base.has("timePartitioning")) {
            throw ServiceException.invalidQuery(
                "partition_expiration_days needs a table that is partitioned by time");
          }
          patch.putObject("timePartitioning").put("expirationMs", days(option));
        }
        case "expiration_timestamp" -> {
          patch.put(
              "expirationTime",
              value(option, Type.TIMESTAMP) instanceof Instant time
                  ? Long.toString(time.toEpochMilli())
                  : null);
          patch.putObject(Table.PRIVATE).putNull("skew");
        }
        case "labels" -> {
          ObjectNode labels = base.putObject("labels");
          for (Object label : value(option, LABELS) instanceof List<?> all ? all : List.of()) {
            List<?> pair = (List<?>) requireNonNull(label);
            labels.put(String.valueOf(pair.getFirst()), (String) pair.getLast());
          }
        }
        default -> throw unknown(option.getKey());
      }
    }
    return Json.patched(base, patch);
  }

  /** A column's REST field, or a patch of one, with its options set. */
  ObjectNode field(Statement.ColumnSpec column) {
    ObjectNode field = column.field().deepCopy();
    for (Map.Entry<String, Expr> option : column.options().entrySet()) {
      switch (option.getKey()) {
        case "description" -> field.put("description", (String) value(option, Type.STRING));
        case "rounding_mode" -> field.put("roundingMode", (String) value(option, Type.STRING));
        default -> throw unknown(option.getKey());
      }
    }
    return field;
  }

  /** Partitions a table whose schema is already in its resource. */
  void partition(ObjectNode table, Expr by) {
    String function = by instanceof Expr.Call call ? call.name() : "";
    List<Expr> arguments = by instanceof Expr.Call call ? call.arguments() : List.of(by);
    if (arguments.isEmpty() || !(arguments.getFirst() instanceof Expr.Name(String column))) {
      throw badPartitioning();
    }
    if (function.equals("RANGE_BUCKET")
        && arguments.getLast() instanceof Expr.Call array
        && array.name().equals("GENERATE_ARRAY")
        && array.arguments().size() > 1) {
      List<String> bounds =
          array.arguments().stream()
              .map(bound -> String.valueOf(session.evaluate(bound, Type.INT64, "A range bound")))
              .toList();
      ObjectNode range =
          table.putObject("rangePartitioning").put("field", column).putObject("range");
      range
          .put("start", bounds.get(0))
          .put("end", bounds.get(1))
          .put("interval", bounds.size() > 2 ? bounds.get(2) : "1");
      return;
    }
    boolean ingestion = column.matches("(?i)_PARTITION(TIME|DATE)");
    Kind kind =
        ingestion
            ? column.equalsIgnoreCase("_PARTITIONDATE") ? Kind.DATE : Kind.TIMESTAMP
            : new Table(table)
                .field(column)
                .orElseThrow(() -> ServiceException.invalidQuery("Unrecognized name: " + column))
                .kind();
    ObjectNode time = table.putObject("timePartitioning");
    if (arguments.size() == 1 && function.equals(kind == Kind.DATE ? "" : "DATE")) {
      time.put("type", "DAY");
    } else if (function.equals(kind + "_TRUNC")
        && arguments.size() == 2
        && arguments.getLast() instanceof Expr.Name(String unit)) {
      time.put("type", unit.toUpperCase(Locale.ROOT));
    } else {
      throw badPartitioning();
    }
    if (!ingestion) {
      time.put("field", column);
    }
  }

  private @Nullable Object value(Map.Entry<String, Expr> option, Type type) {
    return session.evaluate(option.getValue(), type, "Option " + option.getKey());
  }

  private @Nullable String days(Map.Entry<String, Expr> option) {
    return value(option, Type.FLOAT64) instanceof Double days
        ? Long.toString(Math.round(days * Duration.ofDays(1).toMillis()))
        : null;
  }

  private static ServiceException unknown(String option) {
    return ServiceException.invalidQuery("Unknown option: " + option);
  }

  private static ServiceException badPartitioning() {
    return ServiceException.invalidQuery(
        "PARTITION BY expression must be _PARTITIONDATE, DATE(_PARTITIONTIME), a DATE column,"
            + " DATE() or the type's own _TRUNC() of a column, or RANGE_BUCKET(<int64_column>,"
            + " GENERATE_ARRAY(<start>, <end>[, <interval>]))");
  }
}
