package io.trailbridge.bench;

/** One comparison on one shape, in nanoseconds of CPU for a row or in bytes billed. */
record Result(Comparison comparison, RowShape shape, double handler, double baseline) {
  double ratio() {
    return comparison.isBound() ? handler / baseline : baseline / handler;
  }

  boolean meetsTarget() {
    return comparison.isBound() ? ratio() <= comparison.target : ratio() >= comparison.target;
  }

  String unit() {
    return comparison.baseline().isPresent() ? "ns/row" : "bytes";
  }
}
