package io.trailbridge.value;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Reads the zone that follows a time: an offset, or a region with an optional offset or name. */
final class Zones {
  private static final DateTimeFormatter ABBREVIATION =
      DateTimeFormatter.ofPattern("zzz", Locale.US);

  private final ZoneId sourceZone;
  private final Rounding rounding;

  // A column's values mostly share one spelling of the zone, so the last one is kept.
  private String suffix = "";
  private ZoneId zone;
  private String abbreviation = "";

  Zones(ZoneId sourceZone, Rounding rounding) {
    this.sourceZone = sourceZone.normalized();
    this.zone = this.sourceZone;
    this.rounding = rounding;
  }

  /** The instant of a packed time in the zone that the text names from an index on. */
  long epochMicros(long packed, String text, int from) {
    if (text.length() - from != suffix.length() || !text.startsWith(suffix, from)) {
      read(text.substring(from));
    }
    ZoneOffset offset =
        zone instanceof ZoneOffset fixed ? fixed : offsetAt(CivilTime.unpack(packed));
    return CivilTime.epochMicros(packed) - offset.getTotalSeconds() * CivilTime.MICROS_PER_SECOND;
  }

  LocalDateTime inSourceZone(long epochMicros) {
    return LocalDateTime.ofInstant(CivilTime.instant(epochMicros), sourceZone);
  }

  private void read(String newSuffix) {
    List<String> words = List.of(newSuffix.replaceFirst("^:", "").strip().split(" +", 2));
    String second = words.size() > 1 ? words.get(1) : "";
    String name = second.startsWith("+") || second.startsWith("-") ? second : words.get(0);
    zone = name.isEmpty() ? sourceZone : named(name).normalized();
    abbreviation = second;
    suffix = newSuffix;
  }

  /** Oracle writes regions in any case, and may give an offset's hour as one digit. */
  private static ZoneId named(String name) {
    try {
      return ZoneId.of(name.replaceFirst("^([+-])(\\d):", "$10$2:"));
    } catch (DateTimeException e) {
      return ZoneId.getAvailableZoneIds().stream()
          .filter(name::equalsIgnoreCase)
          .findAny()
          .map(ZoneId::of)
          .orElseThrow(() -> new Misfit(Misfit.Kind.MALFORMED, "has an unknown time zone"));
    }
  }

  private ZoneOffset offsetAt(LocalDateTime time) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    for (ZoneOffset offset : offsets) {
      if (offsets.size() == 1
          || ABBREVIATION
              .format(ZonedDateTime.ofLocal(time, zone, offset))
              .equalsIgnoreCase(abbreviation)) {
        return offset;
      }
    }
    rounding.alter(
        "falls in a clock change of its time zone, so names no single instant (Extract's"
            + " TRANLOGOPTIONS INCLUDEREGIONIDWITHOFFSET prevents this)");
    return zone.getRules().getStandardOffset(time.toInstant(ZoneOffset.UTC));
  }
}
