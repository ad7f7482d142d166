package oracle.goldengate.datasource;

import org.jspecify.annotations.Nullable;

/** A named value that Extract attached to a record. */
public class DsToken {
  private final String key;
  private final @Nullable String value;

  public DsToken(String key, @Nullable String value) {
    this.key = key;
    this.value = value;
  }

  public String getKey() {
    return key;
  }

  public String getValue() {
    return value == null ? "" : value;
  }

  public boolean isSet() {
    return value != null;
  }
}
