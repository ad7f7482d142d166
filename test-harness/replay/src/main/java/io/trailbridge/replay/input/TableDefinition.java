package io.trailbridge.replay.input;

import java.util.List;

/**
 * A table's metadata. Readers reuse one instance for as long as the definition holds.
 *
 * @param pseudoKey whether the table has no unique key, so that GoldenGate marks every column that
 *     is not a large object as a key column
 */
public record TableDefinition(
    QualifiedName name, List<ColumnDefinition> columns, boolean pseudoKey) {}
