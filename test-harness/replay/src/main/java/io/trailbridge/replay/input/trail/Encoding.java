package io.trailbridge.replay.input.trail;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** The character sets of a trail. Of GoldenGate's numbers for them, only two are known. */
enum Encoding {
  UTF8(StandardCharsets.UTF_8, "text is not valid UTF-8"),
  UTF16(StandardCharsets.UTF_16BE, "text is not valid UTF-16"),
  ASCII_PART(StandardCharsets.US_ASCII, "text is not ASCII, and its character set is not known");

  private final Charset charset;
  private final String fault;

  Encoding(Charset charset, String fault) {
    this.charset = charset;
    this.fault = fault;
  }

  static Encoding numbered(int number) {
    return switch (number) {
      case 0 -> UTF8;
      case 1 -> UTF16;
      default -> ASCII_PART;
    };
  }

  String decode(ByteBuffer bytes) {
    try {
      return charset.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException _) {
      throw new Malformed(fault);
    }
  }
}
