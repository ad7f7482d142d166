package io.trailbridge.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Whom the handler signs in as. */
public sealed interface Identity {

  /** Nobody, for an emulator. */
  record Anonymous() implements Identity {}

  /** Google's application default credentials. */
  record ApplicationDefault() implements Identity {}

  /**
   * A service account's JSON key file.
   *
   * @param setting the key that named it, for messages
   */
  record KeyFile(String setting, Path path) implements Identity {}

  /**
   * The fields of a key file, given one by one.
   *
   * @param setting the key that holds the private key, for messages
   */
  record InlineKey(
      String setting,
      @Nullable String clientId,
      String clientEmail,
      @Nullable String privateKeyId,
      Secret privateKey)
      implements Identity {}
}
