package io.trailbridge.replay.input.csv;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Stops a CSV parser that would otherwise take a whole file into memory for one unclosed quote. */
final class BoundedReader extends FilterReader {
  static final int MAX_ROW_CHARACTERS = 16 << 20;

  private long sinceRowStart;

  BoundedReader(Reader in) {
    super(in);
  }

  void startRow() {
    sinceRowStart = 0;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (sinceRowStart > MAX_ROW_CHARACTERS) {
      throw new BadValue(
          "the row is past the limit of "
              + (MAX_ROW_CHARACTERS >> 20)
              + " Mi characters; is a quotation mark not closed?");
    }
    int count = super.read(buffer, offset, length);
    sinceRowStart += count;
    return count;
  }
}
