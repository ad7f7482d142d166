package io.trailbridge.localbq.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.ServiceException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What BigQuery demands of names, labels, schemas and layouts. */
public final class Rules {
  private static final Pattern DATASET = Pattern.compile("\\w{1,1024}");
  private static final Pattern TABLE =
      Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]+");
  private static final Pattern COLUMN =
      Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}\\s&%=+:'<>#|]{1,300}");
  private static final Pattern RESERVED_PREFIX =
      Pattern.compile(
          "(?i)_TABLE_|_FILE_|_PARTITION|_ROW_TIMESTAMP|__ROOT__|_COLIDENTIFIER"
              + "|_CHANGE_SEQUENCE_NUMBER|_CHANGE_TYPE|_CHANGE_TIMESTAMP");
  private static final Pattern LABEL_KEY =
      Pattern.compile("[\\p{Ll}\\p{Lo}][\\p{Ll}\\p{Lo}\\p{N}_-]{0,62}");
  private static final Pattern LABEL_VALUE = Pattern.compile("[\\p{Ll}\\p{Lo}\\p{N}_-]{0,63}");
  private static final Set<Kind> KEYS =
      EnumSet.of(
          Kind.INT64,
          Kind.NUMERIC,
          Kind.BIGNUMERIC,
          Kind.BOOL,
          Kind.DATE,
          Kind.DATETIME,
          Kind.TIMESTAMP,
          Kind.STRING);
  private static final int MOST_COLUMNS = 10_000;

  private Rules() {}

  public static void checkDatasetName(String name) {
    require(
        DATASET.matcher(name).matches(),
        "Invalid dataset ID \"%s\". Dataset IDs must be alphanumeric (plus underscores) and must be"
            + " at most 1024 characters long.",
        name);
  }

  public static void checkLabels(JsonNode labels) {
    require(labels.size() <= 64, "A resource can have at most 64 labels, not %s", labels.size());
    for (Map.Entry<String, JsonNode> label : labels.properties()) {
      String value = label.getValue().asString("");
      require(
          LABEL_KEY.matcher(label.getKey()).matches(),
          "Label key \"%s\" has invalid characters or length.",
          label.getKey());
      require(
          LABEL_VALUE.matcher(value).matches(),
          "Label value \"%s\" has invalid characters or length.",
          value);
    }
  }

  public static void check(Table table) {
    String name = table.id().table();
    require(
        TABLE.matcher(name).matches() && name.getBytes(UTF_8).length <= 1024,
        "Invalid table ID \"%s\".",
        name);
    int columns = checkFields(table.fields());
    require(
        columns <= MOST_COLUMNS,
        "Too many total leaf fields: %s, max allowed field count: 10000",
        columns);
    checkLabels(table.property("labels"));
    require(
        table.property("description").asString("").length() <= 16_384,
        "The description of %s is too long. The maximum length is 16384 characters.",
        name);
    checkPartitioning(table);
    checkKey(table.clustering(), "clustering", 4, Kind.GEOGRAPHY);
    checkKey(table.primaryKey(), "primary key", 16, Kind.BYTES);
  }

  /** Whether {@code ALTER COLUMN SET DATA TYPE} can make one field of the other. */
  public static boolean widens(Field from, Field to) {
    if (!from.type().equals(to.type())
        && !(from.kind().isNumber()
            && to.kind().isNumber()
            && from.kind().compareTo(to.kind()) < 0)) {
      return false;
    }
    Limits before = from.limits();
    Limits after = to.limits();
    if (after == null) {
      return true;
    }
    return before == null
        ? from.kind() == Kind.INT64 && after.size() - after.scale() >= 19
        : after.scale() >= before.scale()
            && after.size() - after.scale() >= before.size() - before.scale();
  }

  private static int checkFields(List<Field> fields) {
    Set<String> seen = new HashSet<>();
    int leaves = 0;
    for (Field field : fields) {
      String name = field.name();
      require(
          COLUMN.matcher(name).matches(),
          "Invalid field name \"%s\". Fields must contain the allowed characters, and be at most"
              + " 300 characters long.",
          name);
      require(
          !RESERVED_PREFIX.matcher(name).lookingAt(),
          "Invalid field name \"%s\". Field names are not allowed to start with a reserved prefix"
              + " such as _PARTITION, _TABLE_ or _FILE_.",
          name);
      require(seen.add(name.toLowerCase(Locale.ROOT)), "Field %s already exists in schema", name);
      require(
          field.json().path("description").asString("").length() <= 1024,
          "The description for field %s is too long. The maximum length is 1024 characters.",
          name);
      require(
          field.json().at("/policyTags/names").size() <= 1,
          "Field %s can have at most one policy tag",
          name);
      leaves += field.fields().isEmpty() ? 1 : checkFields(field.fields());
    }
    return leaves;
  }

  private static void checkPartitioning(Table table) {
    switch (table.partitioning()) {
      case null ->
          require(
              !table.requiresPartitionFilter(),
              "Cannot require a partition filter on %s, which is not partitioned",
              table.id());
      case Partitioning.ByTime time -> {
        Field column = time.column();
        Kind kind = column == null ? Kind.TIMESTAMP : column.kind();
        require(
            kind.isTemporal() && kind != Kind.TIME,
            "The field specified for time partitioning can only be of type TIMESTAMP, DATE or"
                + " DATETIME. The type found is: %s.",
            kind);
        require(
            Set.of("DAY", "MONTH", "YEAR").contains(time.unit())
                || (time.unit().equals("HOUR") && kind != Kind.DATE),
            "This column cannot be partitioned by %s",
            time.unit());
      }
      case Partitioning.ByRange range -> {
        require(
            range.column().kind() == Kind.INT64,
            "The field specified for range partitioning can only be of type INTEGER. The type found"
                + " is: %s.",
            range.column().kind());
        require(
            range.interval() > 0 && range.start() < range.end(),
            "The partitioning range of %s needs a positive interval and a start below its end",
            range.column().name());
      }
    }
  }

  private static void checkKey(List<Field> columns, String purpose, int most, Kind alsoAllowed) {
    require(
        columns.size() <= most,
        "Too many " + purpose + " fields: %s, exceeding the limit of " + most,
        columns.size());
    Set<String> seen = new HashSet<>();
    for (Field column : columns) {
      require(seen.add(column.name()), "Duplicate " + purpose + " field %s", column.name());
      require(
          KEYS.contains(column.kind()) || column.kind() == alsoAllowed,
          "Field %s has type " + column.kind() + ", which is not supported for " + purpose,
          column.name());
    }
  }

  private static void require(boolean condition, String message, Object subject) {
    if (!condition) {
      throw ServiceException.invalid(message.formatted(subject));
    }
  }
}
