package io.trailbridge.replay.input.trail;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.trailbridge.replay.input.InputException;
import io.trailbridge.replay.input.InputFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * One file of a trail and what its header says.
 *
 * @param characterSet the source database's, in GoldenGate's numbering
 */
record TrailFile(InputFile source, long seqno, int headerLength, int characterSet) {
  private static final byte[] SIGNATURE = {'G', 'G', '\r', '\n', 'T', 'L', '\n', '\r'};
  private static final int SIGNATURE_OFFSET = 12;
  private static final int SIGNATURE_END = SIGNATURE_OFFSET + 8;
  private static final int TRAIL_GROUP = 0x30;
  private static final int SEQUENCE_NUMBER = 0x38;
  private static final int DATABASE_GROUP = 0x32;
  private static final int CHARACTER_SET = 0x33;
  private static final int UNKNOWN_CHARACTER_SET = Integer.MAX_VALUE;
  private static final int MAX_SEQNO = 999_999_999;

  static boolean hasSignature(InputFile file) {
    byte[] head = file.head(SIGNATURE_END);
    return head.length == SIGNATURE_END
        && Arrays.equals(head, SIGNATURE_OFFSET, SIGNATURE_END, SIGNATURE, 0, SIGNATURE.length);
  }

  /** Reads the header, or gives nothing if the file ends inside it. */
  static Optional<TrailFile> read(InputFile file) {
    byte[] head = file.head(TrailRecords.MAX_BYTES);
    if (head.length < SIGNATURE_END && (head.length == 0 || head[0] == 'F')) {
      return Optional.empty();
    }
    if (head[0] != 'F' || !hasSignature(file)) {
      throw new InputException(
          file.name() + ", offset 0",
          "there is no trail header; the file is damaged, or older than GoldenGate 10");
    }
    try {
      // The signature's own length is known, so it shows the byte order.
      ByteBuffer bytes =
          ByteBuffer.wrap(head).order(head[SIGNATURE_OFFSET - 1] == 0 ? LITTLE_ENDIAN : BIG_ENDIAN);
      int length = Short.toUnsignedInt(bytes.getShort(2));
      if (TrailRecords.isCutShort(bytes)) {
        return Optional.empty();
      }
      ByteBuffer groups = TrailRecords.body(Tokens.take(bytes, length));
      ByteBuffer trail = Tokens.require(groups, TRAIL_GROUP, "the header's first group");
      int seqno = Tokens.i32(Tokens.require(trail, SEQUENCE_NUMBER, "the sequence number"));
      if (seqno < 0 || seqno > MAX_SEQNO) {
        throw new Malformed("the sequence number is out of range");
      }
      int characterSet =
          Tokens.find(groups, DATABASE_GROUP)
              .flatMap(database -> Tokens.find(database, CHARACTER_SET))
              .map(Tokens::i32)
              .orElse(UNKNOWN_CHARACTER_SET);
      return Optional.of(new TrailFile(file, seqno, length, characterSet));
    } catch (Malformed e) {
      throw refusal(file, 0, e);
    }
  }

  String place(long rba) {
    return source.name() + ", offset " + rba;
  }

  static InputException refusal(InputFile file, long rba, Malformed e) {
    return new InputException(
        file.name() + ", offset " + rba,
        e.getMessage()
            + "; the trail is damaged, encrypted or of a kind that is not supported. Check it with"
            + " Logdump, or replay the JSON that GoldenGate's File Writer makes of it",
        e);
  }
}
