package io.trailbridge.localbq.syntax;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.syntax.Query.Source;
import io.trailbridge.localbq.syntax.Statement.Action;
import io.trailbridge.localbq.syntax.Statement.Match;
import java.util.ArrayList;
import java.util.List;

/** Parses scripts of queries, DML, DDL, assertions and transactions. */
public final class Parser {
  private static final int LONGEST = 1024 * 1024;

  private final Tokens tokens;
  private final QueryParser queries;

  private Parser(String sql) {
    if (sql.length() > LONGEST) {
      throw ServiceException.invalid(
          "The query is too large. The maximum standard SQL query length is 1024.00K characters,"
              + " including comments and white space characters.");
    }
    this.tokens = new Tokens(sql);
    this.queries = new QueryParser(tokens);
  }

  public static List<Statement.Written> script(String sql) {
    Parser parser = new Parser(sql);
    List<Statement.Written> statements = new ArrayList<>();
    do {
      Token first = parser.tokens.peek();
      statements.add(
          new Statement.Written(
              parser.statement(), parser.tokens.textFrom(first), parser.tokens.takePaths()));
    } while (parser.tokens.accept(";") && !parser.tokens.atEnd());
    parser.expectEnd();
    return statements;
  }

  public static Expr expression(String sql) {
    Parser parser = new Parser(sql);
    Expr expression = parser.queries.expression();
    parser.expectEnd();
    return expression;
  }

  private void expectEnd() {
    if (!tokens.atEnd()) {
      throw tokens.expected("end of input");
    }
  }

  private Statement statement() {
    tokens.refuse(
        "DECLARE", "SET", "IF", "LOOP", "WHILE", "FOR", "CALL", "EXECUTE", "RAISE", "EXPORT",
        "LOAD", "GRANT");
    if (tokens.at("SELECT") || tokens.at("WITH") || tokens.at("(")) {
      return new Statement.Select(queries.query());
    }
    if (tokens.at("CREATE") || tokens.at("ALTER") || tokens.at("DROP")) {
      return new DdlParser(tokens, queries).statement();
    }
    for (Statement.Transaction boundary : Statement.Transaction.values()) {
      if (tokens.accept(boundary.name())) {
        if (!tokens.accept("TRANSACTION") && !tokens.at(";") && !tokens.atEnd()) {
          throw ServiceException.unsupported("procedural blocks");
        }
        return boundary;
      }
    }
    if (tokens.accept("ASSERT")) {
      Token first = tokens.peek();
      Expr condition = queries.expression();
      String fallback = "Assertion failed: " + tokens.textFrom(first);
      return new Statement.Assert(condition, tokens.accept("AS") ? tokens.string() : fallback);
    }
    return dml();
  }

  private Statement dml() {
    if (tokens.accept("TRUNCATE", "TABLE")) {
      return new Statement.Truncate(new Source.Named(tokens.path(), null));
    }
    if (tokens.accept("INSERT", "INTO") || tokens.accept("INSERT")) {
      Source.Named target = new Source.Named(tokens.path(), null);
      List<String> columns = tokens.at("(") && !queries.atSubquery() ? queries.names() : List.of();
      return tokens.accept("VALUES")
          ? new Statement.InsertValues(target, columns, tokens.list(this::values))
          : new Statement.InsertQuery(target, columns, queries.query());
    }
    if (tokens.accept("DELETE", "FROM") || tokens.accept("DELETE")) {
      return new Statement.Delete(target(), where("DELETE"));
    }
    if (tokens.accept("UPDATE")) {
      return new Statement.Update(
          target(), assignments(), tokens.accept("FROM") ? queries.from() : null, where("UPDATE"));
    }
    if (tokens.accept("MERGE", "INTO") || tokens.accept("MERGE")) {
      return merge();
    }
    throw tokens.expected("a statement");
  }

  private Source.Named target() {
    return new Source.Named(tokens.path(), tokens.alias());
  }

  private Expr where(String statement) {
    if (!tokens.accept("WHERE")) {
      throw tokens.error(statement + " must have a WHERE clause");
    }
    return queries.expression();
  }

  private List<Expr> values() {
    return tokens.parenthesized(() -> tokens.list(this::value));
  }

  private Expr value() {
    return tokens.accept("DEFAULT") ? new Expr.Default() : queries.expression();
  }

  private List<Statement.Assignment> assignments() {
    tokens.expect("SET");
    return tokens.list(this::assignment);
  }

  private Statement.Assignment assignment() {
    String first = tokens.name();
    List<String> column = tokens.accept(".") ? List.of(first, tokens.word()) : List.of(first);
    tokens.expect("=");
    return new Statement.Assignment(column, value());
  }

  private Statement merge() {
    Source.Named target = target();
    tokens.expect("USING");
    Source source = queries.source();
    tokens.expect("ON");
    Expr on = queries.expression();
    List<Statement.When> clauses = new ArrayList<>();
    do {
      Match match = match();
      Expr condition = queries.clause("AND");
      tokens.expect("THEN");
      clauses.add(new Statement.When(match, condition, action(match)));
    } while (tokens.at("WHEN"));
    return new Statement.Merge(target, source, on, clauses);
  }

  private Match match() {
    tokens.expect("WHEN");
    if (tokens.accept("NOT", "MATCHED", "BY", "SOURCE")) {
      return Match.TARGET_ONLY;
    }
    if (tokens.accept("NOT", "MATCHED", "BY", "TARGET") || tokens.accept("NOT", "MATCHED")) {
      return Match.SOURCE_ONLY;
    }
    tokens.expect("MATCHED");
    return Match.BOTH;
  }

  private Action action(Match match) {
    if (match == Match.SOURCE_ONLY) {
      tokens.expect("INSERT");
      List<String> columns = tokens.at("(") ? queries.names() : List.of();
      if (tokens.accept("ROW")) {
        return new Action.Add(columns, List.of());
      }
      tokens.expect("VALUES");
      return new Action.Add(columns, values());
    }
    if (tokens.accept("DELETE")) {
      return new Action.Remove();
    }
    tokens.expect("UPDATE");
    return new Action.Change(assignments());
  }
}
