package io.trailbridge.fold;

import io.trailbridge.change.Bytes;

/** One row of a fold's result. One object is filled again and again. */
public final class FoldedRow {
  /** What a row does to its table. The codes appear in staged rows and in SQL. */
  public enum Action {
    /** Removes what is under the key; in a history table, ends its current version. */
    REMOVE(0),
    /** A new row, in which an absent column is NULL. */
    PUT(1),
    /** Changes the row under the key, which keeps its absent columns. */
    PATCH(2),
    /** A row that takes its absent columns from the mirror's row under the origin key. */
    DERIVE(3);

    private final int code;

    Action(int code) {
      this.code = code;
    }

    public int code() {
      return code;
    }
  }

  /** In {@link #since} and {@link #until}, no time. */
  public static final long NEVER = 0;

  /** See {@link Images}. */
  public final Bytes image = new Bytes();

  public Action action = Action.PUT;

  /** Numbers from {@link Keys}; the origin is 0 unless the row began in the mirror. */
  public int key;

  public int origin;

  /** Without a key: which of the equal rows is the origin, or how many of them are removed. */
  public int copy;

  /** Whether the row can be written even if the mirror lacks its origin. */
  public boolean whole;

  /** Whether it is a deleted row that the table keeps. */
  public boolean gone;

  /** In a history table, when the version was valid. */
  public long since = NEVER;

  public long until = NEVER;
}
