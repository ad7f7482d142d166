package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.model.Temporals;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;

/** The arguments of a function that is computed in Java. None is NULL. */
record Arguments(List<Object> values) {
  Object get(int index) {
    return values.get(index);
  }

  boolean has(int index) {
    return index < values.size();
  }

  String text(int index) {
    return (String) get(index);
  }

  String text(int index, String fallback) {
    return has(index) ? text(index) : fallback;
  }

  long integer(int index) {
    return (Long) get(index);
  }

  long integer(int index, long fallback) {
    return has(index) ? integer(index) : fallback;
  }

  BigDecimal decimal(int index) {
    return (BigDecimal) get(index);
  }

  double real(int index) {
    return (Double) get(index);
  }

  byte[] bytes(int index) {
    return (byte[]) get(index);
  }

  ZoneId zone(int index) {
    return Temporals.zone(text(index, "Z"));
  }
}
