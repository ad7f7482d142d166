package io.trailbridge.replay.input.trail;

import java.nio.ByteBuffer;
import java.util.Optional;

/** The id, info, length and payload tokens that everything in a trail is built from. */
final class Tokens {
  static final int HEAD_BYTES = 4;
  private static final int WIDE_LENGTH = 0x40;
  private static final int UNSET = 0xFF;

  /** One token, whose payload has the byte order of its container. */
  record Token(int id, int info, ByteBuffer payload) {}

  private Tokens() {}

  static Token next(ByteBuffer container) {
    int id = u8(container);
    int info = u8(container);
    int length = info == WIDE_LENGTH ? need(container, 4).getInt() : u16(container);
    return new Token(id, info, take(container, length));
  }

  /** The payload of the first token with this id that has a value. */
  static Optional<ByteBuffer> find(ByteBuffer container, int id) {
    ByteBuffer rest = container.slice().order(container.order());
    while (rest.hasRemaining()) {
      Token token = next(rest);
      if (token.id() == id && token.info() != UNSET) {
        return Optional.of(token.payload());
      }
    }
    return Optional.empty();
  }

  static ByteBuffer require(ByteBuffer container, int id, String what) {
    return find(container, id).orElseThrow(() -> new Malformed(what + " is missing"));
  }

  /** Consumes the next bytes and returns them as a buffer of their own. */
  static ByteBuffer take(ByteBuffer from, int length) {
    ByteBuffer taken = need(from, length).slice(from.position(), length).order(from.order());
    from.position(from.position() + length);
    return taken;
  }

  static int u8(ByteBuffer from) {
    return Byte.toUnsignedInt(need(from, 1).get());
  }

  static int u16(ByteBuffer from) {
    return Short.toUnsignedInt(need(from, 2).getShort());
  }

  static int i32(ByteBuffer from) {
    return need(from, 4).getInt();
  }

  /** Consumes what is left of a buffer. */
  static byte[] bytes(ByteBuffer from) {
    byte[] bytes = new byte[from.remaining()];
    from.get(bytes);
    return bytes;
  }

  static ByteBuffer need(ByteBuffer from, int length) {
    if (length < 0 || length > from.remaining()) {
      throw new Malformed("a length runs past the end of its data");
    }
    return from;
  }
}
