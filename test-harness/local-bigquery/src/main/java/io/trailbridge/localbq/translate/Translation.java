package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.model.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * The state of one statement's translation. A column is billed only if its value reaches a
 * condition or the result, so reads go to a sink, which an item of a SELECT list replaces.
 */
final class Translation {
  private final Environment environment;
  private final List<Scan> scans = new ArrayList<>();
  private Collection<Scan.Read> sink = new HashSet<>();
  private final Collection<Scan.Read> billed = sink;
  private int names;
  private int variables;

  Translation(Environment environment) {
    this.environment = environment;
  }

  Environment environment() {
    return environment;
  }

  String newName() {
    return "v" + names++;
  }

  Scan scan(Table table) {
    scans.add(new Scan(table, newName() + "_", environment));
    return scans.getLast();
  }

  /** The scans so far, as a live list. */
  List<Scan> scans() {
    return scans;
  }

  /** A count that rises whenever something that is not constant is translated. */
  int variables() {
    return variables;
  }

  void noteVariable() {
    variables++;
  }

  Typed use(Column column) {
    variables++;
    sink.addAll(column.reads());
    if (column.value().form() instanceof Typed.Stored stored) {
      stored.scan().use(stored.field());
    }
    return column.value();
  }

  void bill(Column column) {
    billed.addAll(column.reads());
  }

  /** Translates a value whose reads are billed only if the resulting column is used. */
  Column deferring(String name, Supplier<Typed> value) {
    Collection<Scan.Read> outer = sink;
    sink = new LinkedHashSet<>();
    Column column = new Column(name, value.get(), sink);
    sink = outer;
    return column;
  }

  /** The scans, each with what it reads. */
  List<Scan> finish() {
    billed.forEach(read -> read.scan().reads().add(read));
    return scans;
  }
}
