package io.trailbridge.replay.input.sql;

import java.sql.Connection;
import java.sql.SQLException;
import org.h2.api.Trigger;
import org.jspecify.annotations.Nullable;

/** The row trigger on every table. It is public only because H2 constructs it. */
public final class Capture implements Trigger {

  /** H2 fires triggers on the thread that runs the statement. */
  static final ScopedValue<SourceDatabase> DATABASE = ScopedValue.newInstance();

  private String name = "";

  @Override
  public void init(
      Connection connection,
      String schema,
      String trigger,
      String table,
      boolean before,
      int type) {
    name = trigger;
  }

  @Override
  public void fire(
      Connection connection,
      @Nullable Object @Nullable [] before,
      @Nullable Object @Nullable [] after)
      throws SQLException {
    DATABASE.get().captured(name, before, after);
  }
}
