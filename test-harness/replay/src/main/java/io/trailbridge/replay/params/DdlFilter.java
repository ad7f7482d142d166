package io.trailbridge.replay.params;

import io.trailbridge.replay.input.TrailEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The DDL directive: a statement is delivered if a clause includes it and none excludes it. */
record DdlFilter(List<Predicate<Statement>> included, List<Predicate<Statement>> excluded) {
  static final DdlFilter NONE = new DdlFilter(List.of(), List.of());

  /** A DDL statement, and whether a MAP covers its object. */
  record Statement(TrailEvent.Ddl ddl, boolean mapped) {
    private boolean says(String regex) {
      return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).matcher(ddl.text()).find();
    }
  }

  static DdlFilter read(Directive directive) {
    List<Predicate<Statement>> included = new ArrayList<>();
    List<Predicate<Statement>> excluded = new ArrayList<>();
    if (!directive.hasNext()) {
      included.add(Statement::mapped);
    }
    List<Predicate<Statement>> conditions = null;
    while (directive.hasNext()) {
      String keyword = directive.keyword();
      if (keyword.equals("INCLUDE") || keyword.equals("EXCLUDE")) {
        List<Predicate<Statement>> clause = new ArrayList<>();
        (keyword.equals("INCLUDE") ? included : excluded)
            .add(statement -> clause.stream().allMatch(condition -> condition.test(statement)));
        conditions = clause;
      } else if (conditions == null) {
        throw directive.fault("expected INCLUDE or EXCLUDE but found " + keyword);
      } else if (!keyword.equals(",")) {
        conditions.add(condition(keyword, directive));
      }
    }
    return new DdlFilter(included, excluded);
  }

  private static Predicate<Statement> condition(String keyword, Directive directive) {
    return switch (keyword) {
      case "ALL" -> _ -> true;
      case "MAPPED" -> Statement::mapped;
      case "UNMAPPED" -> statement -> !statement.mapped();
      // Every statement of an input is about a table, and tables are never of this scope.
      case "OTHER" -> _ -> false;
      case "OBJNAME" -> {
        NamePattern name = NamePattern.read(directive);
        yield statement -> name.matches(statement.ddl().object());
      }
      case "OPTYPE" -> says("^\\s*" + argument(directive) + "\\b");
      case "OBJTYPE" -> says("^\\s*\\w+\\s+(UNIQUE\\s+)?" + argument(directive) + "\\b");
      case "INSTR" -> says(argument(directive));
      default -> throw directive.notSimulated("The DDL option " + keyword);
    };
  }

  private static Predicate<Statement> says(String regex) {
    return statement -> statement.says(regex);
  }

  private static String argument(Directive directive) {
    return Pattern.quote(directive.next("a value").replaceAll("^['\"]|['\"]$", ""));
  }

  boolean delivers(Statement statement) {
    return included.stream().anyMatch(clause -> clause.test(statement))
        && excluded.stream().noneMatch(clause -> clause.test(statement));
  }
}
