package io.trailbridge.value;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** BigQuery's packing of a date and a time of day into one word, which sorts as they do. */
public final class CivilTime {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  /** The bits of a TIME. */
  static final long TIME_OF_DAY = (1L << 37) - 1;

  private static final int DAYS_TO_1970 = 719_468;

  private CivilTime() {}

  public static long micros(Instant instant) {
    return instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / 1000;
  }

  public static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  /** The microseconds since 1970 of a packed DATETIME, read as UTC. */
  public static long epochMicros(long packed) {
    return epochDay(packed) * MICROS_PER_DAY + microsOfDay(packed);
  }

  public static long microsOfDay(long packed) {
    long seconds = (packed >> 32 & 31) * 3600 + (packed >> 26 & 63) * 60 + (packed >> 20 & 63);
    return seconds * MICROS_PER_SECOND + (packed & 0xFFFFF);
  }

  /** Counts years from March, so that a leap day is the last day of its year. */
  static long epochDay(long packed) {
    int month = (int) (packed >> 42 & 15);
    int year = (int) (packed >> 46) - (month <= 2 ? 1 : 0);
    int dayOfYear = (153 * (month + (month <= 2 ? 9 : -3)) + 2) / 5 + (int) (packed >> 37 & 31) - 1;
    return year * 365L + year / 4 - year / 100 + year / 400 + dayOfYear - DAYS_TO_1970;
  }

  static long packDate(int year, int month, int day) {
    return (long) year << 46 | (long) month << 42 | (long) day << 37;
  }

  static long packTime(int hour, int minute, int second, int micros) {
    return (long) hour << 32 | (long) minute << 26 | (long) second << 20 | micros;
  }

  static long pack(LocalDateTime time) {
    return packDate(time.getYear(), time.getMonthValue(), time.getDayOfMonth())
        | packTime(time.getHour(), time.getMinute(), time.getSecond(), time.getNano() / 1000);
  }

  static LocalDateTime unpack(long packed) {
    return LocalDateTime.ofInstant(instant(epochMicros(packed)), ZoneOffset.UTC);
  }
}
