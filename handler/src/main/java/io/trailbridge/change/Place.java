package io.trailbridge.change;

/**
 * A position that moves with every operation. It holds numbers and no reference, because G1 fences
 * each store of a new object into an old one, which costs as much as parsing a value.
 */
public final class Place {
  private int epoch;
  private long seqno;
  private long rba;
  private int sub;

  public Place(Position start) {
    set(start);
  }

  public Position get() {
    return new Position(epoch, seqno, rba, sub);
  }

  public void set(Position position) {
    epoch = position.epoch();
    seqno = position.seqno();
    rba = position.rba();
    sub = position.sub();
  }
}
