package io.trailbridge.localbq.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A statement of a script. */
public sealed interface Statement {
  /** A statement with its source text, and the names in it that may be those of tables. */
  record Written(Statement statement, String text, List<List<String>> paths) {}

  record Select(Query query) implements Statement {}

  record Assert(Expr condition, String message) implements Statement {}

  /** The statements that delimit a transaction. */
  enum Transaction implements Statement {
    BEGIN,
    COMMIT,
    ROLLBACK
  }

  /** A statement that changes the rows of one table. */
  sealed interface Dml extends Statement {
    Query.Source.Named target();
  }

  record InsertValues(Query.Source.Named target, List<String> columns, List<List<Expr>> rows)
      implements Dml {}

  record InsertQuery(Query.Source.Named target, List<String> columns, Query query) implements Dml {}

  record Update(
      Query.Source.Named target, List<Assignment> set, Query.@Nullable Source from, Expr where)
      implements Dml {}

  record Delete(Query.Source.Named target, Expr where) implements Dml {}

  record Truncate(Query.Source.Named target) implements Dml {}

  record Merge(Query.Source.Named target, Query.Source source, Expr on, List<When> clauses)
      implements Dml {}

  /** A column, perhaps after the target's alias, and its new value. */
  record Assignment(List<String> column, Expr value) {}

  record When(Match match, @Nullable Expr condition, Action action) {}

  /** The rows that a WHEN clause is about. */
  enum Match {
    BOTH,
    SOURCE_ONLY,
    TARGET_ONLY
  }

  /** What a WHEN clause does. */
  sealed interface Action {
    record Change(List<Assignment> set) implements Action {}

    record Remove() implements Action {}

    /** With no values, it is {@code INSERT ROW}. */
    record Add(List<String> columns, List<Expr> values) implements Action {}
  }

  /** A statement that changes definitions. */
  sealed interface Ddl extends Statement {
    List<String> path();
  }

  /** What to do when the object to create exists, or the one to change does not. */
  enum OnConflict {
    FAIL,
    SKIP,
    REPLACE
  }

  record CreateSchema(List<String> path, OnConflict onConflict, Map<String, Expr> options)
      implements Ddl {}

  record DropSchema(List<String> path, OnConflict onConflict, boolean cascade) implements Ddl {}

  record CreateTable(
      List<String> path,
      OnConflict onConflict,
      List<ColumnSpec> columns,
      List<String> primaryKey,
      @Nullable Expr partitionBy,
      List<String> clusterBy,
      Map<String, Expr> options,
      @Nullable Query query)
      implements Ddl {}

  record DropTable(List<String> path, OnConflict onConflict) implements Ddl {}

  record AlterTable(List<String> path, OnConflict onConflict, List<Alteration> alterations)
      implements Ddl {}

  /** A column's definition as a REST field, with its OPTIONS still to evaluate. */
  record ColumnSpec(ObjectNode field, Map<String, Expr> options) {}

  /** One action of ALTER TABLE. */
  sealed interface Alteration {
    record AddColumn(ColumnSpec column, OnConflict onConflict) implements Alteration {}

    record OfColumn(String column, OnConflict onConflict, ColumnChange change)
        implements Alteration {}

    record RenameTable(List<String> path) implements Alteration {}

    record SetOptions(Map<String, Expr> options) implements Alteration {}

    /** With no columns, it drops the key. */
    record SetPrimaryKey(List<String> columns) implements Alteration {}
  }

  /** What ALTER TABLE does to an existing column. */
  sealed interface ColumnChange {
    record Drop() implements ColumnChange {}

    record Rename(String name) implements ColumnChange {}

    record Retype(ObjectNode type) implements ColumnChange {}

    /** Sets properties of the REST field, and OPTIONS. */
    record Amend(ColumnSpec patch) implements ColumnChange {}
  }
}
