package oracle.goldengate.datasource;

import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A trail file's sequence number and a byte offset in it. */
public final class GGTranID implements Comparable<GGTranID>, Serializable {
  public static final GGTranID UNSET = new GGTranID(-1, -1);

  private final long seqNo;
  private final long rba;

  private GGTranID(long seqNo, long rba) {
    this.seqNo = seqNo;
    this.rba = rba;
  }

  public static GGTranID getID(long seqNo, long rba) {
    return new GGTranID(seqNo, rba);
  }

  public long getSeqNo() {
    return seqNo;
  }

  public long getRBA() {
    return rba;
  }

  public String getPosition() {
    return String.format(Locale.ROOT, "%010d%010d", seqNo, rba);
  }

  @Override
  public int compareTo(GGTranID other) {
    return seqNo != other.seqNo ? Long.compare(seqNo, other.seqNo) : Long.compare(rba, other.rba);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GGTranID id && compareTo(id) == 0;
  }

  @Override
  public int hashCode() {
    return Objects.hash(seqNo, rba);
  }

  @Override
  public String toString() {
    return getPosition();
  }
}
