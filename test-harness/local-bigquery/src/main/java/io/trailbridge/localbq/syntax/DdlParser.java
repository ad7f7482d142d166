package io.trailbridge.localbq.syntax;

import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.syntax.Statement.Alteration;
import io.trailbridge.localbq.syntax.Statement.ColumnChange;
import io.trailbridge.localbq.syntax.Statement.ColumnSpec;
import io.trailbridge.localbq.syntax.Statement.OnConflict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Parses CREATE, ALTER and DROP, for tables and datasets. */
final class DdlParser {
  private final Tokens tokens;
  private final QueryParser queries;
  private final TypeParser types;

  DdlParser(Tokens tokens, QueryParser queries) {
    this.tokens = tokens;
    this.queries = queries;
    this.types = new TypeParser(tokens);
  }

  Statement statement() {
    if (tokens.accept("CREATE", "SCHEMA")) {
      OnConflict onConflict = ifNotExists();
      return new Statement.CreateSchema(tokens.path(), onConflict, options());
    }
    if (tokens.accept("CREATE", "OR", "REPLACE", "TABLE")) {
      return createTable(OnConflict.REPLACE);
    }
    if (tokens.accept("CREATE", "TABLE")) {
      return createTable(ifNotExists());
    }
    if (tokens.accept("DROP", "SCHEMA")) {
      OnConflict onConflict = ifExists();
      return new Statement.DropSchema(
          tokens.path(), onConflict, !tokens.accept("RESTRICT") && tokens.accept("CASCADE"));
    }
    if (tokens.accept("DROP", "TABLE")) {
      OnConflict onConflict = ifExists();
      return new Statement.DropTable(tokens.path(), onConflict);
    }
    if (tokens.accept("ALTER", "TABLE")) {
      OnConflict onConflict = ifExists();
      return new Statement.AlterTable(tokens.path(), onConflict, tokens.list(this::alteration));
    }
    throw ServiceException.unsupported(tokens.next().upper() + " " + tokens.next().upper());
  }

  private OnConflict ifExists() {
    return tokens.accept("IF", "EXISTS") ? OnConflict.SKIP : OnConflict.FAIL;
  }

  private OnConflict ifNotExists() {
    return tokens.accept("IF", "NOT", "EXISTS") ? OnConflict.SKIP : OnConflict.FAIL;
  }

  private Statement createTable(OnConflict onConflict) {
    List<String> path = tokens.path();
    tokens.refuse("LIKE", "COPY", "CLONE");
    List<ColumnSpec> columns = new ArrayList<>();
    List<String> primaryKey = new ArrayList<>();
    if (tokens.accept("(")) {
      do {
        if (tokens.accept("PRIMARY", "KEY")) {
          primaryKey.addAll(primaryKey());
        } else {
          columns.add(column(primaryKey));
        }
      } while (tokens.accept(",") && !tokens.at(")"));
      tokens.expect(")");
    }
    tokens.refuse("DEFAULT");
    return new Statement.CreateTable(
        path,
        onConflict,
        columns,
        primaryKey,
        tokens.accept("PARTITION", "BY") ? queries.expression() : null,
        tokens.accept("CLUSTER", "BY") ? tokens.list(tokens::name) : List.of(),
        options(),
        tokens.accept("AS") ? queries.query() : null);
  }

  private List<String> primaryKey() {
    List<String> columns = queries.names();
    notEnforced();
    return columns;
  }

  private void notEnforced() {
    if (!tokens.accept("NOT", "ENFORCED")) {
      throw ServiceException.invalidQuery(
          "Enforcement of primary keys is not supported; add NOT ENFORCED");
    }
  }

  private ColumnSpec column(List<String> primaryKey) {
    String name = tokens.name();
    ObjectNode field =
        Json.object().put("name", name).put("mode", "NULLABLE").setAll(types.declared());
    if (tokens.accept("COLLATE")) {
      field.put("collation", tokens.string());
    }
    if (tokens.accept("PRIMARY", "KEY")) {
      notEnforced();
      primaryKey.add(name);
    }
    if (tokens.accept("DEFAULT")) {
      field.put("defaultValueExpression", expressionText());
    }
    if (tokens.accept("NOT", "NULL")) {
      field.put("mode", "REQUIRED");
    }
    return new ColumnSpec(field, options());
  }

  private String expressionText() {
    Token first = tokens.peek();
    Expr _ = queries.expression();
    return tokens.textFrom(first);
  }

  private Map<String, Expr> options() {
    Map<String, Expr> options = new LinkedHashMap<>();
    if (tokens.accept("OPTIONS", "(") && !tokens.accept(")")) {
      do {
        String name = tokens.name().toLowerCase(Locale.ROOT);
        tokens.expect("=");
        options.put(name, queries.expression());
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return options;
  }

  private Alteration alteration() {
    if (tokens.accept("ADD", "COLUMN")) {
      OnConflict onConflict = ifNotExists();
      return new Alteration.AddColumn(column(new ArrayList<>()), onConflict);
    }
    if (tokens.accept("ADD", "PRIMARY", "KEY")) {
      return new Alteration.SetPrimaryKey(primaryKey());
    }
    if (tokens.accept("DROP", "PRIMARY", "KEY")) {
      OnConflict _ = ifExists();
      return new Alteration.SetPrimaryKey(List.of());
    }
    if (tokens.accept("RENAME", "TO")) {
      return new Alteration.RenameTable(tokens.path());
    }
    if (tokens.at("SET", "OPTIONS") && tokens.accept("SET")) {
      return new Alteration.SetOptions(options());
    }
    if (!tokens.at("DROP", "COLUMN")
        && !tokens.at("RENAME", "COLUMN")
        && !tokens.at("ALTER", "COLUMN")) {
      throw tokens.expected("an ALTER TABLE action");
    }
    String verb = tokens.next().upper();
    tokens.expect("COLUMN");
    OnConflict onConflict = ifExists();
    return new Alteration.OfColumn(tokens.name(), onConflict, columnChange(verb));
  }

  private ColumnChange columnChange(String verb) {
    if (verb.equals("DROP")) {
      return new ColumnChange.Drop();
    }
    if (verb.equals("RENAME")) {
      tokens.expect("TO");
      return new ColumnChange.Rename(tokens.name());
    }
    if (tokens.accept("SET", "DATA", "TYPE")) {
      return new ColumnChange.Retype(types.declared());
    }
    ObjectNode patch = Json.object();
    if (tokens.accept("DROP", "NOT", "NULL")) {
      patch.put("mode", "NULLABLE");
    } else if (tokens.accept("DROP", "DEFAULT")) {
      patch.putNull("defaultValueExpression");
    } else if (tokens.accept("SET", "DEFAULT")) {
      patch.put("defaultValueExpression", expressionText());
    } else if (!tokens.at("SET", "OPTIONS") || !tokens.accept("SET")) {
      throw tokens.expected("an ALTER COLUMN action");
    }
    return new ColumnChange.Amend(new ColumnSpec(patch, options()));
  }
}
