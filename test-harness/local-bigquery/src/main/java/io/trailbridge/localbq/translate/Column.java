package io.trailbridge.localbq.translate;

import java.util.Collection;

/** A named value of a FROM item or a query, with the stored columns that using it bills. */
record Column(String name, Typed value, Collection<Scan.Read> reads) {}
