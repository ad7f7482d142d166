package io.trailbridge.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.trailbridge.change.Bytes;
import io.trailbridge.change.BytesReader;
import io.trailbridge.change.Mark;
import io.trailbridge.change.Position;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The last commit. It is rewritten at every commit, so its form is far cheaper than JSON.
 *
 * @param journalEnd where the journal ended, or 0 in audit mode
 */
public record Head(Mark mark, long journalEnd) {
  private static final int CHECKSUM_BYTES = Integer.BYTES;
  private static final int HEADER_BYTES = CHECKSUM_BYTES + Integer.BYTES;

  /** Empty if the bytes are damaged. The end of an earlier, longer head may follow them. */
  static Optional<Head> parse(byte[] bytes) {
    ByteBuffer header = ByteBuffer.wrap(bytes);
    int end = bytes.length < HEADER_BYTES ? 0 : header.getInt(CHECKSUM_BYTES);
    if (end < HEADER_BYTES || end > bytes.length || header.getInt(0) != checksum(bytes, end)) {
      return Optional.empty();
    }
    BytesReader in = new BytesReader().over(bytes, HEADER_BYTES, end);
    long journalEnd = in.readVarint();
    Position position = Position.parse(in.readText());
    Instant time = Instant.ofEpochSecond(in.readVarint(), in.readVarint());
    String csn = in.readText();
    List<String> finished = new ArrayList<>();
    while (in.hasMore()) {
      finished.add(in.readText());
    }
    return Optional.of(
        new Head(new Mark(position, time, csn.isEmpty() ? null : csn, finished), journalEnd));
  }

  ByteBuffer toBytes() {
    Bytes out = new Bytes(128);
    out.resize(HEADER_BYTES);
    out.writeVarint(journalEnd);
    out.writeByte(Position.TEXT_LENGTH);
    mark.position().writeText(out);
    Instant time = mark.time();
    out.writeVarint(time.getEpochSecond());
    out.writeVarint(time.getNano());
    out.writeDelimited(requireNonNullElse(mark.csn(), "").getBytes(UTF_8));
    mark.finished().forEach(xid -> out.writeDelimited(xid.getBytes(UTF_8)));
    return out.asBuffer()
        .putInt(CHECKSUM_BYTES, out.size())
        .putInt(0, checksum(out.array(), out.size()));
  }

  private static int checksum(byte[] bytes, int end) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, CHECKSUM_BYTES, end - CHECKSUM_BYTES);
    return (int) crc.getValue();
  }
}
