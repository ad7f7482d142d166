package io.trailbridge.localbq.translate;

import java.util.List;

/** A query in DuckDB's SQL. The SQL of each column is its name there, unique in the statement. */
record Relation(String sql, List<Column> columns) {}
