package oracle.goldengate.datasource.meta;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A name of the form {@code [catalog.][schema.]table}. An absent part is empty. */
public class TableName implements Serializable {
  private final String name;
  private final String catalog;
  private final String schema;
  private final String table;

  public TableName(String name) {
    String[] parts = name.split("\\.", 3);
    this.name = name;
    this.catalog = parts.length > 2 ? parts[0] : "";
    this.schema = parts.length > 1 ? parts[parts.length - 2] : "";
    this.table = parts[parts.length - 1];
  }

  public String getOriginalName() {
    return name;
  }

  public String getOriginalCatalogName() {
    return catalog;
  }

  public String getOriginalSchemaName() {
    return schema;
  }

  public String getOriginalShortName() {
    return table;
  }

  public String getFullName() {
    return name.toUpperCase(Locale.ROOT);
  }

  public String getSchemaName() {
    return schema.toUpperCase(Locale.ROOT);
  }

  public String getShortName() {
    return table.toUpperCase(Locale.ROOT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableName that && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
