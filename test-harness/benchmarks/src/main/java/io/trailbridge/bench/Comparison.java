package io.trailbridge.bench;

import java.util.Locale;
import java.util.Optional;

/** What is compared, and the ratio that the project holds itself to. */
enum Comparison {
  ENCODE_VS_JSON_WRITER(10, "Encoding, against JsonToProtoMessage"),
  AUDIT_VS_JSON_WRITER(8, "Audit log, against JsonStreamWriter"),
  AUDIT_VS_INSERT_ALL(16, "Audit log, against insertAll"),
  ENCODE_VS_FLOOR(3, "Encoding, against copying the bytes"),
  STAGE_VS_GENERIC_AVRO(1.5, "Staging, against GenericRecord"),
  BILLED_VS_UNPRUNED(20, "Bytes billed, against a plain MERGE");

  final double target;
  final String title;

  Comparison(double target, String title) {
    this.target = target;
    this.title = title;
  }

  /**
   * Empty where bytes are counted instead of CPU. The handler's side is its {@link Entrant#heat}.
   */
  Optional<Entrant> baseline() {
    return switch (this) {
      case ENCODE_VS_JSON_WRITER -> Optional.of(Entrant.JSON_TO_PROTO);
      case AUDIT_VS_JSON_WRITER -> Optional.of(Entrant.JSON_WRITER);
      case AUDIT_VS_INSERT_ALL -> Optional.of(Entrant.INSERT_ALL);
      case ENCODE_VS_FLOOR -> Optional.of(Entrant.FLOOR);
      case STAGE_VS_GENERIC_AVRO -> Optional.of(Entrant.GENERIC_AVRO);
      case BILLED_VS_UNPRUNED -> Optional.empty();
    };
  }

  /**
   * Whether the baseline is a bound that the handler cannot beat, so that the ratio is inverted.
   */
  boolean isBound() {
    return this == ENCODE_VS_FLOOR;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
