package io.trailbridge.config;

/** The per-table settings. */
public interface TableRules {
  /** The options of every pattern that matches; the more specific pattern wins. */
  TableOptions optionsFor(String schema, String table);
}
