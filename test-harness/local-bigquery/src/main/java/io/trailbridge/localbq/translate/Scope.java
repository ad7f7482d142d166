package io.trailbridge.localbq.translate;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.syntax.Expr;
import io.trailbridge.localbq.syntax.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where an expression stands: in which SELECT, inside which others, under which WITH clauses. */
record Scope(
    Translation translation,
    @Nullable Scope outer,
    @Nullable Definition with,
    Names names,
    Block block) {
  /** A query named by WITH. It is translated anew at each use, as BigQuery evaluates it. */
  record Definition(String name, Query query, Scope scope) {}

  /** What the expressions of one SELECT have in common. */
  static final class Block {
    final Set<String> groupKeys = new HashSet<>();
    final Map<String, Expr.Window> windows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The columns used so far outside any aggregate or grouping key. */
    final List<String> loose = new ArrayList<>();

    int aggregates;
    int analytics;
    boolean usedBySubquery;

    void forgetLooseFrom(int mark) {
      loose.subList(mark, loose.size()).clear();
    }
  }

  static Scope root(Translation translation) {
    return new Scope(translation, null, null, Names.NONE, new Block());
  }

  Scope inner(Names offered) {
    return new Scope(translation, this, with, offered, new Block());
  }

  Scope defining(String name, Query query) {
    return new Scope(translation, outer, new Definition(name, query, this), names, block);
  }

  @Nullable Definition definition(String name) {
    return with == null || with.name.equalsIgnoreCase(name) ? with : with.scope.definition(name);
  }

  /** The innermost scope that knows a name as an alias or a column. */
  Scope owner(String name) {
    if (names.range(name) != null || names.column(name) != null) {
      return this;
    }
    if (outer == null) {
      throw ServiceException.invalidQuery("Unrecognized name: " + name);
    }
    Scope owner = outer.owner(name);
    owner.block.usedBySubquery = true;
    return owner;
  }

  /** The value of one of this scope's own columns. */
  Typed use(Column column) {
    if (!block.groupKeys.contains(column.value().sql())) {
      block.loose.add(column.name());
    }
    return translation.use(column);
  }
}
