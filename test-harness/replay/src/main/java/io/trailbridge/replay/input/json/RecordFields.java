package io.trailbridge.replay.input.json;

import static java.util.Objects.requireNonNullElse;

import io.trailbridge.replay.input.QualifiedName;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.TrailEvent.Kind;
import io.trailbridge.replay.input.TrailPosition;
import io.trailbridge.replay.input.json.Entry.Mark;
import io.trailbridge.replay.input.json.JsonRecords.Place;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The members of one record. Each is removed as it is understood, so that in row format the columns
 * are what remains.
 */
final class RecordFields {
  private static final Pattern POSITION = Pattern.compile("\\d{1,20}");
  private static final Pattern FLATTENED = Pattern.compile("(before|after)[^\\p{Alnum}](.+)");
  private static final int RBA_DIGITS = 10;

  private final Place place;
  private final Map<String, Json> members;
  private final boolean usesKeywords;

  RecordFields(Place place, Json.Members record) {
    this.place = place;
    this.members = record.byName();
    // Only then is a member named "timestamp" or "position" metadata rather than a column.
    this.usesKeywords = !members.containsKey(Field.OP_TYPE.usual);
  }

  @Nullable Json take(Field field) {
    Json value = members.remove(field.usual);
    return value == null && usesKeywords ? members.remove(field.keyword) : value;
  }

  String text(Field field) {
    if (take(field) instanceof Json.Scalar value && !value.text().isBlank()) {
      return value.text().strip();
    }
    throw place.fault(field.missing());
  }

  @Nullable String optionalText(String name) {
    return members.remove(name) instanceof Json.Scalar value && !value.text().isEmpty()
        ? value.text()
        : null;
  }

  /** Whether this is a DDL statement, which only Trailbridge's own JSON has. */
  boolean isStatement() {
    return members.size() == 1 && members.containsKey(JsonWriter.DDL);
  }

  Kind kind() {
    String type = text(Field.OP_TYPE);
    return switch (type.toUpperCase(Locale.ROOT)) {
      case "I", "INSERT" -> Kind.INSERT;
      case "U", "UPDATE" -> Kind.UPDATE;
      case "D", "DELETE" -> Kind.DELETE;
      case "T", "TRUNCATE" -> Kind.TRUNCATE;
      default -> throw place.fault("op_type is " + type + ", but must be I, U, D or T");
    };
  }

  TrailPosition position() {
    String digits = text(Field.POS);
    if (digits.startsWith("-")) {
      return TrailPosition.UNSET;
    } else if (!POSITION.matcher(digits).matches()) {
      throw place.fault("pos is " + digits + ", but must be GoldenGate's 20 digits");
    }
    int split = Math.max(0, digits.length() - RBA_DIGITS);
    return new TrailPosition(
        split == 0 ? 0 : Long.parseLong(digits, 0, split, 10),
        Long.parseLong(digits, split, digits.length(), 10));
  }

  List<String> primaryKeys() {
    return switch (take(Field.PRIMARY_KEYS)) {
      case null -> List.of();
      case Json.Items items ->
          items.list().stream().map(key -> scalar("primary_keys", key).text()).toList();
      case Json.Scalar none when none.text().isEmpty() -> List.of();
      default -> throw place.fault("primary_keys must be an array of column names");
    };
  }

  Map<String, String> tokens() {
    Map<String, String> tokens = new LinkedHashMap<>();
    if (take(Field.TOKENS) instanceof Json.Members given) {
      given.byName().forEach((name, value) -> tokens.put(name, scalar(name, value).text()));
    }
    for (Iterator<String> names = members.keySet().iterator(); names.hasNext(); ) {
      String name = names.next();
      if (name.startsWith("tokens.") && members.get(name) instanceof Json.Scalar flattened) {
        tokens.put(name.substring("tokens.".length()), flattened.text());
        names.remove();
      }
    }
    return tokens;
  }

  Mark mark(@Nullable String indicator) {
    return switch (requireNonNullElse(indicator, "").toUpperCase(Locale.ROOT)) {
      case "" -> Mark.UNKNOWN;
      case "B", "BEGIN", "0" -> Mark.BEGIN;
      case "M", "MIDDLE", "1" -> Mark.MIDDLE;
      case "E", "END", "2" -> Mark.END;
      case "W", "WHOLE", "3" -> Mark.WHOLE;
      default ->
          throw place.fault("txind is " + indicator + ", but must be BEGIN, MIDDLE, END or WHOLE");
    };
  }

  /**
   * Whether the images are members of their own, nested or flattened, and not the record itself.
   */
  boolean isOperationFormat(Set<String> otherMetadata) {
    if (members.get("before") instanceof Json.Members
        || members.get("after") instanceof Json.Members) {
      return true;
    }
    boolean allFlattened = true;
    for (String name : members.keySet()) {
      if (name.startsWith("before.") || name.startsWith("after.")) {
        return true;
      }
      allFlattened &= otherMetadata.contains(name) || FLATTENED.matcher(name).matches();
    }
    return allFlattened;
  }

  /** The image called {@code before} or {@code after}, which is empty if there is none. */
  Map<String, Json.Scalar> image(String which) {
    if (members.get(which) instanceof Json.Members nested) {
      return columns(nested.byName());
    } else if (!members.getOrDefault(which, Json.NULL).equals(Json.NULL)) {
      throw place.fault(which + " must be an object of columns");
    }
    Map<String, Json> flattened = new LinkedHashMap<>();
    members.forEach((name, value) -> {
      if (name.startsWith(which) && FLATTENED.matcher(name).matches()) {
        flattened.put(name.substring(which.length() + 1), value);
      }
    });
    return columns(flattened);
  }

  /** What remains, as the columns of a record in row format. */
  Map<String, Json.Scalar> row() {
    return columns(members);
  }

  /** Whether this is the next member that remains. */
  boolean startsWith(String name) {
    return !members.isEmpty() && members.keySet().iterator().next().equals(name);
  }

  @Nullable TableDefinition definition(QualifiedName table) {
    if (!(members.get(JsonWriter.DEFINITION) instanceof Json.Members definition)) {
      return null;
    }
    try {
      return JsonWriter.readDefinition(table, definition);
    } catch (IllegalArgumentException _) {
      throw place.fault("the definition of " + table + " is not as trailbridge inspect writes it");
    }
  }

  private Map<String, Json.Scalar> columns(Map<String, Json> values) {
    Map<String, Json.Scalar> columns = LinkedHashMap.newLinkedHashMap(values.size());
    values.forEach((name, value) -> columns.put(name, scalar(name, value)));
    return columns;
  }

  private Json.Scalar scalar(String name, Json value) {
    if (value instanceof Json.Scalar scalar) {
      return scalar;
    }
    throw place.fault(
        name
            + " holds an object or array, where GoldenGate writes a plain value; images must be"
            + " named before and after");
  }
}
