package io.trailbridge.replay.input.json;

import io.trailbridge.replay.input.json.JsonRecords.Place;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's wrapping of a record in {@code schema} and {@code payload}. */
final class ConnectEnvelope {
  private static final String LOGICAL = "org.apache.kafka.connect.data.";
  private static final int MAX_SCALE = 1000;
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private ConnectEnvelope() {}

  /** The record itself, with logical types decoded, or null for a tombstone. */
  static Json.@Nullable Members unwrap(Json.Members record, Place place) {
    Json payload = record.byName().get("payload");
    if (payload == null || !Set.of("schema", "payload").containsAll(record.byName().keySet())) {
      return record;
    } else if (payload.equals(Json.NULL)) {
      return null;
    }
    if (!(payload instanceof Json.Members members)) {
      throw place.fault(
          "the payload is not an object; capture the topic with Kafka's JsonConverter");
    }
    if (record.byName().get("schema") instanceof Json.Members schema) {
      decode(members, schema, place);
    }
    return members;
  }

  private static void decode(Json.Members struct, Json.Members schema, Place place) {
    for (Json.Members field : schema.objects("fields")) {
      String name = field.text("field");
      switch (struct.byName().get(name)) {
        case Json.Members inner -> decode(inner, field, place);
        case Json.Scalar value when value.type() != Json.Type.NULL -> {
          try {
            struct.byName().put(name, decoded(value, field));
          } catch (IllegalArgumentException _) {
            throw place.fault(name + " cannot be read as the schema's " + field.text("name"));
          }
        }
        case null, default -> {}
      }
    }
  }

  private static Json.Scalar decoded(Json.Scalar value, Json.Members field) {
    return switch (field.text("name")) {
      case LOGICAL + "Decimal" -> value.type() == Json.Type.NUMBER ? value : decimal(value, field);
      case LOGICAL + "Timestamp" ->
          new Json.Scalar(
              Json.Type.STRING,
              TIMESTAMP.format(Instant.ofEpochMilli(Long.parseLong(value.text()))));
      case "" ->
          field.text("type").equals("bytes")
              ? new Json.Scalar(Json.Type.BYTES, value.text())
              : value;
      default -> throw new IllegalArgumentException("unknown logical type");
    };
  }

  private static Json.Scalar decimal(Json.Scalar value, Json.Members field) {
    int scale =
        Integer.parseInt(
            field.byName().get("parameters") instanceof Json.Members parameters
                ? parameters.text("scale")
                : "");
    if (scale < -MAX_SCALE || scale > MAX_SCALE || value.text().length() > MAX_SCALE) {
      throw new IllegalArgumentException("too many digits");
    }
    BigInteger unscaled = new BigInteger(Base64.getDecoder().decode(value.text()));
    return new Json.Scalar(Json.Type.NUMBER, new BigDecimal(unscaled, scale).toPlainString());
  }
}
