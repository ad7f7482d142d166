package io.trailbridge.localbq.model;

import io.trailbridge.localbq.ServiceException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A table's definition: an unchanging, typed view of its REST resource. */
public final class Table {
  /** The resource's property for what the service keeps to itself. */
  public static final String PRIVATE = "local";

  private final ObjectNode resource;
  private final TableId id;
  private final List<Field> fields;
  private final Map<String, Field> byName = new HashMap<>();
  private final @Nullable Partitioning partitioning;

  public Table(ObjectNode resource) {
    this.resource = resource;
    this.id = TableId.of(resource.path("tableReference"));
    this.fields = Field.listOf(resource.at("/schema/fields"));
    fields.forEach(field -> byName.put(field.name().toLowerCase(Locale.ROOT), field));
    this.partitioning = readPartitioning();
  }

  public TableId id() {
    return id;
  }

  /** Numbers the table's storage. A re-created table has a new number; a renamed one keeps it. */
  public long number() {
    return resource.path(PRIVATE).path("number").asLong(0);
  }

  public List<Field> fields() {
    return fields;
  }

  public Optional<Field> field(String name) {
    return Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT)));
  }

  public List<Field> records() {
    return fields.stream().filter(field -> field.kind() == Kind.STRUCT).toList();
  }

  public @Nullable Partitioning partitioning() {
    return partitioning;
  }

  public boolean isPartitionedByIngestion() {
    return partitioning != null && partitioning.column() == null;
  }

  public boolean requiresPartitionFilter() {
    return resource.path("requirePartitionFilter").asBoolean(false);
  }

  public List<Field> clustering() {
    return named(resource.at("/clustering/fields"), "clustering");
  }

  public List<Field> primaryKey() {
    return named(resource.at("/tableConstraints/primaryKey/columns"), "the primary key");
  }

  public boolean hasExpired(Instant now) {
    JsonNode expiry = resource.path("expirationTime");
    return !expiry.isMissingNode()
        && expiry.asLong(0) + resource.path(PRIVATE).path("skew").asLong(0) <= now.toEpochMilli();
  }

  /** A property of the resource, to be read only. */
  public JsonNode property(String name) {
    return resource.path(name);
  }

  /** A copy of the resource, to make another definition from. */
  public ObjectNode edit() {
    return resource.deepCopy();
  }

  /** The resource as clients see it. */
  public ObjectNode published() {
    ObjectNode copy = edit();
    copy.remove(PRIVATE);
    copy.at("/schema/fields").forEach(field -> ((ObjectNode) field).remove(Field.SLOT));
    return copy;
  }

  @Override
  public String toString() {
    return resource.toString();
  }

  private @Nullable Partitioning readPartitioning() {
    JsonNode time = resource.path("timePartitioning");
    JsonNode range = resource.path("rangePartitioning");
    if (time.isObject() && range.isObject()) {
      throw ServiceException.invalid("Cannot specify both time and range partitioning");
    }
    if (time.isObject()) {
      return new Partitioning.ByTime(
          time.has("field") ? named(time.path("field").asString(""), "partitioning") : null,
          time.path("type").asString("DAY"),
          time.path("expirationMs").asLong(0));
    }
    return range.isObject()
        ? new Partitioning.ByRange(
            named(range.path("field").asString(""), "partitioning"),
            range.at("/range/start").asLong(0),
            range.at("/range/end").asLong(0),
            range.at("/range/interval").asLong(0))
        : null;
  }

  private List<Field> named(JsonNode names, String purpose) {
    return Json.strings(names).stream().map(name -> named(name, purpose)).toList();
  }

  private Field named(String name, String purpose) {
    return field(name)
        .orElseThrow(() ->
            ServiceException.invalid(
                "The field specified for %s cannot be found in the schema: %s"
                    .formatted(purpose, name)));
  }
}
