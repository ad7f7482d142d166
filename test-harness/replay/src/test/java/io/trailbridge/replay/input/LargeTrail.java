package io.trailbridge.replay.input;

import static io.trailbridge.replay.input.TrailBuilder.fixed;
import static io.trailbridge.replay.input.TrailBuilder.integer;

import java.io.IOException;
import java.nio.ByteOrder;

/** Writes a binary trail of any length to standard output, for timing the command line. */
final class LargeTrail {
  private static final int INSERT = 5;
  private static final int UPDATE = 15;
  private static final int DELETE = 3;

  private LargeTrail() {}

  /** Of each transaction's ten operations, six insert, three update one column and one deletes. */
  static void main(String[] arguments) throws IOException {
    TrailBuilder trail =
        new TrailBuilder(ByteOrder.BIG_ENDIAN, 0).database(0).table("SHOP.CAR", TrailBuilder.CAR);
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      int step = i % 10;
      if (step < 6) {
        trail.change(
            INSERT,
            step == 0 ? TrailBuilder.BEGIN : TrailBuilder.MIDDLE,
            1,
            trail.image(
                integer(i),
                trail.text("model " + i),
                integer(i % 99_991),
                fixed("2026-01-31:13:05:00")));
      } else if (step < 9) {
        trail.change(UPDATE, TrailBuilder.MIDDLE, 1, trail.image(integer(i - 6), null, integer(5)));
      } else {
        trail.change(DELETE, TrailBuilder.END, 1, trail.image(integer(i - 6)));
      }
    }
    System.out.write(trail.bytes());
    System.out.flush();
  }
}
