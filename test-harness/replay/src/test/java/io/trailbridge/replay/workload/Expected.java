package io.trailbridge.replay.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.TableDefinition;
import io.trailbridge.replay.input.sql.SourceTable;
import io.trailbridge.replay.scenario.MirrorCheck;
import io.trailbridge.replay.scenario.Warehouse;
import java.util.List;
import java.util.Optional;

/** Rows in GoldenGate's spelling, which a query should give. */
record Expected(SourceTable table) {
  Expected(TableDefinition table, List<ColumnDefinition> columns, List<List<Cell>> rows) {
    this(new SourceTable(new TableDefinition(table.name(), columns, table.pseudoKey()), rows));
  }

  void assertIs(Warehouse warehouse, String query) {
    Warehouse view =
        new Warehouse() {
          @Override
          public Optional<Rows> query(String wholeTable) {
            return warehouse.query(query);
          }

          @Override
          public void execute(String sql) {
            throw new UnsupportedOperationException();
          }
        };
    assertThat(new MirrorCheck(view, schema -> schema).differences(List.of(table)))
        .as(query)
        .isEmpty();
  }
}
