package io.trailbridge.replay.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.trailbridge.replay.input.Cell;
import io.trailbridge.replay.input.ColumnDefinition;
import io.trailbridge.replay.input.sql.SourceTable;
import io.trailbridge.replay.input.sql.SqlScript;
import io.trailbridge.replay.scenario.Warehouse;
import java.util.ArrayList;
import java.util.List;

/** Compares history tables with the tables that H2 has after each step of a workload. */
public final class HistoryCheck {
  /** A script's clock moves by a second with each transaction, so this is just after the last. */
  private static final String READ_CLOCK =
      "CREATE TABLE A.CLOCK (T TIMESTAMP); INSERT INTO A.CLOCK VALUES (SYSDATE - INTERVAL '0.5'"
          + " SECOND)";

  private final Workload workload;
  private final Warehouse warehouse;

  public HistoryCheck(Workload workload, Warehouse warehouse) {
    this.workload = workload;
    this.warehouse = warehouse;
  }

  /** A gap would lack a row at some commit, and an overlap would have two. */
  public void assertRightFrom(int firstStep) {
    for (int count = firstStep; count <= workload.steps(); count++) {
      List<SourceTable> tables = SqlScript.of(workload.sql(count) + READ_CLOCK).finalTables();
      String time = ((Cell.Text) tables.getFirst().rows().getFirst().getFirst()).value();
      String now = "TIMESTAMP '%s %s'".formatted(time.substring(0, 10), time.substring(11, 21));
      for (SourceTable table : tables) {
        String name = table.definition().name().toString();
        if (workload.keyedTables().contains(name)) {
          underFinalNames(table, count)
              .assertIs(
                  warehouse,
                  "SELECT * FROM %s_history WHERE _valid_from <= %2$s AND (_valid_to IS NULL OR _valid_to > %2$s)"
                      .formatted(name, now));
        }
      }
    }
    for (String table : workload.keyedTables()) {
      String malformed =
          """
          SELECT * FROM %s_history
          WHERE (_is_current = (_valid_to IS NULL)
            AND _valid_from < COALESCE(_valid_to, TIMESTAMP '9999-01-01 00:00:00')) IS NOT TRUE\
          """
              .formatted(table);
      warehouse
          .query(malformed)
          .ifPresent(rows -> assertThat(rows.values()).as("malformed versions").isEmpty());
    }
  }

  private Expected underFinalNames(SourceTable table, int count) {
    List<ColumnDefinition> columns = new ArrayList<>();
    List<Integer> kept = new ArrayList<>();
    for (ColumnDefinition c : table.definition().columns()) {
      workload
          .finalName(count, table.definition().name().toString(), c.name())
          .ifPresent(name -> {
            columns.add(
                new ColumnDefinition(
                    name, c.type(), c.subType(), c.nativeType(), c.length(), c.scale(), c.key()));
            kept.add(table.definition().indexOf(c.name()));
          });
    }
    return new Expected(
        table.definition(),
        columns,
        table.rows().stream().map(row -> kept.stream().map(row::get).toList()).toList());
  }
}
