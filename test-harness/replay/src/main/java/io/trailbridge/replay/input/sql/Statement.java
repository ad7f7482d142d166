package io.trailbridge.replay.input.sql;

import io.trailbridge.replay.input.InputException;

/**
 * One statement of a script.
 *
 * @param typed as it was written, without its terminator
 * @param code the same without comments, in upper case and singly spaced outside quotes
 */
record Statement(String file, int line, String typed, String code) {
  InputException refusal(String cause) {
    return new InputException(file + ", line " + line, cause);
  }
}
