package oracle.goldengate.util;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A point in time, and the text that GoldenGate prints for it. */
public class DateString implements Serializable {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private final Instant instant;

  public DateString(Instant instant) {
    this.instant = instant;
  }

  public Instant getInstant() {
    return instant;
  }

  public ZonedDateTime getZonedDateTime() {
    return instant.atZone(ZoneId.systemDefault());
  }

  @Override
  public String toString() {
    return FORMAT.format(getZonedDateTime());
  }
}
