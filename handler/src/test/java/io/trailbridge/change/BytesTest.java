package io.trailbridge.change;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BytesTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void varintsOfEveryLengthAreProtobufs() throws IOException {
    for (int bits = 0; bits < Long.SIZE; bits++) {
      long least = 1L << bits;
      for (long value :
          new long[] {least - 1, least, -least, least | (random.nextLong() & (least - 1))}) {
        byte[] expected = new byte[CodedOutputStream.computeUInt64SizeNoTag(value)];
        CodedOutputStream.newInstance(expected).writeUInt64NoTag(value);
        Bytes out = new Bytes(0);
        out.writeVarint(value);
        assertThat(content(out)).isEqualTo(expected);

        if (value == (int) value) {
          Bytes small = new Bytes(0);
          small.writeSmallVarint((int) value);
          assertThat(content(small)).isEqualTo(expected);
        }

        out.writeFixed64(random.nextLong());
        for (byte[] source : List.of(expected, content(out))) {
          BytesReader in = new BytesReader().over(source, 0, source.length);
          assertThat(in.readVarint()).isEqualTo(value);
          assertThat(in.offset()).isEqualTo(expected.length);
        }
      }
    }
  }

  @Test
  void digitsAreTheJdks() {
    for (int part = 0; part < 10_000; part++) {
      long number = random.nextLong(100) * 100_000_000 + part * 10_000L + random.nextInt(10_000);
      Bytes out = new Bytes(0);
      out.writeFourDigits(part);
      out.writeTenDigits(number);
      assertThat(content(out))
          .asString(US_ASCII)
          .isEqualTo(String.format(Locale.ROOT, "%04d%010d", part, number));
    }
  }

  @Test
  void aCharacterIsFoundOnlyWithinTheContentThatIsSearched() {
    for (int i = 0; i < 10_000; i++) {
      byte[] source = new byte[random.nextInt(40)];
      for (int at = 0; at < source.length; at++) {
        source[at] = (byte) ((random.nextInt(4) == 0 ? '>' : 0xBF) + random.nextInt(3));
      }
      int size = random.nextInt(source.length + 1);
      int from = random.nextInt(size + 1);
      Bytes out = new Bytes(0);
      out.write(source);
      out.resize(size);
      assertThat(out.contains(from, '?'))
          .isEqualTo(new String(source, from, size - from, ISO_8859_1).contains("?"));
    }
  }

  @Test
  void anyRunIsReversed() {
    byte[] source = new byte[40];
    random.nextBytes(source);
    for (int from = 0; from <= source.length; from++) {
      for (int to = from; to <= source.length; to++) {
        Bytes out = new Bytes(0);
        Bytes expected = new Bytes();
        out.writeReversed(source, from, to);
        for (int i = to - 1; i >= from; i--) {
          expected.writeByte(source[i]);
        }
        assertThat(content(out)).isEqualTo(content(expected));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 127, 128, 16_383, 16_384, 2_097_151, 2_097_152})
  void aDelimitedRunKeepsItsContent(int length) {
    byte[] run = new byte[length];
    random.nextBytes(run);
    Bytes out = new Bytes();
    int start = out.beginDelimited();
    out.write(run);
    out.endDelimited(start);

    int found = new BytesReader().over(out).skipDelimited();
    assertThat(Arrays.copyOfRange(out.array(), found, out.size())).isEqualTo(run);
    assertThat(new BytesReader().over(out).readVarint()).isEqualTo(length);
  }

  private static byte[] content(Bytes bytes) {
    return Arrays.copyOf(bytes.array(), bytes.size());
  }
}
