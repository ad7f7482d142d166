package io.trailbridge.replay.input.sql;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.TableDefinition;
import java.util.List;

/** A table of the source database, with its rows as a trail would give them. */
public record SourceTable(TableDefinition definition, List<List<Cell>> rows) {}
