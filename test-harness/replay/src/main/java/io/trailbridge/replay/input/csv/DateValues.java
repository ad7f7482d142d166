package io.trailbridge.replay.input.csv;

import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.DateTexts;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rewrites the dates of one column in GoldenGate's form. */
final class DateValues {
  private static final int DATE_LENGTH = 19;
  private static final Pattern TWO_DIGIT_YEAR =
      Pattern.compile("\\d\\d?\\W\\p{Alpha}{3,9}\\W\\d\\d(\\D.*)?");
  private static final Pattern ALL_NUMBERS = Pattern.compile("\\d\\d?\\W\\d\\d?\\W\\d\\d.*");

  private final ColumnDefinition column;
  private final String option;
  private final @Nullable DateMask stated;
  private final List<DateMask> masks;
  private final @Nullable ZoneId sessionZone;

  DateValues(ColumnDefinition column, CsvOptions options) {
    this.column = column;
    this.sessionZone = options.timeZone;
    DateMask mask = options.dateFormat;
    String name = CsvOptions.DATE_FORMAT;
    if (column.length() > DATE_LENGTH) {
      mask = options.timestampFormat != null ? options.timestampFormat : mask;
      name = CsvOptions.TIMESTAMP_FORMAT;
    }
    if (column.zoned()) {
      mask = options.timestampTzFormat != null ? options.timestampTzFormat : mask;
      name = CsvOptions.TIMESTAMP_TZ_FORMAT;
    }
    this.option = name;
    this.stated = mask;
    this.masks = mask == null ? DateMask.UNAMBIGUOUS : List.of(mask);
  }

  String rewrite(String text) {
    for (DateMask mask : masks) {
      DateMask.Fields fields = mask.parse(text);
      if (fields != null) {
        return DateTexts.local(fields.time()) + offset(fields);
      }
    }
    if (stated != null) {
      throw new BadValue(
          "is not a date in the form %s; correct it, or give another %s".formatted(stated, option));
    } else if (TWO_DIGIT_YEAR.matcher(text).matches()) {
      throw new BadValue(
          "has a two-digit year; spool again with a mask that has YYYY, or give "
              + option
              + " DD-MON-RR to read such years as 1950 to 2049");
    } else if (ALL_NUMBERS.matcher(text).matches()) {
      throw new BadValue(
          "does not show which number is the day, the month or the year; give "
              + option
              + ", such as DD/MM/YYYY or MM/DD/RR");
    }
    throw new BadValue(
        "is not a date in a known form; correct it, or give its mask with " + option);
  }

  private String offset(DateMask.Fields fields) {
    if (fields.zone().isEmpty() && !column.zoned()) {
      return "";
    } else if (!column.zoned()) {
      throw new BadValue("has a time zone, which the column's definition does not");
    }
    ZoneId zone = fields.zone().isEmpty() ? sessionZone : zoneNamed(fields.zone());
    if (zone == null) {
      throw new BadValue(
          "names no time zone; give the spooling session's with " + CsvOptions.TIME_ZONE);
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(fields.time());
    if (offsets.size() != 1) {
      throw new BadValue(
          "falls in a change of clocks in " + zone + "; spool again with TZH:TZM in the mask");
    }
    return DateTexts.offset(offsets.getFirst());
  }

  /** Oracle prints regions in upper case, and offsets with a one-digit hour. */
  private static ZoneId zoneNamed(String name) {
    try {
      return ZoneId.of(
          Regions.BY_UPPER_CASE.getOrDefault(
              name.toUpperCase(Locale.ROOT), name.replaceFirst("^([+-])(\\d:)", "$10$2")));
    } catch (DateTimeException _) {
      throw new BadValue("names an unknown time zone");
    }
  }

  private static final class Regions {
    static final Map<String, String> BY_UPPER_CASE =
        ZoneId.getAvailableZoneIds().stream()
            .collect(Collectors.toMap(id -> id.toUpperCase(Locale.ROOT), id -> id));
  }
}
