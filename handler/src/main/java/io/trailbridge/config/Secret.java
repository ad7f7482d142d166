package io.trailbridge.config;

/** A password or key, which stays out of anything that prints settings. */
public record Secret(String reveal) {
  @Override
  public String toString() {
    return "(secret)";
  }
}
