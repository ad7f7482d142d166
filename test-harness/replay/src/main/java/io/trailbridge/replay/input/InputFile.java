package io.trailbridge.replay.input;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/**
 * A file that can be read more than once, through gzip if it is compressed.
 *
 * @param name what messages call it
 */
public record InputFile(String name, Path path) {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final byte[] GZIP = {0x1f, (byte) 0x8b};

  /** The file at a path. Standard input, written {@code -}, and pipes are first copied to disk. */
  public static InputFile of(Path path) {
    boolean standardInput = path.toString().equals("-");
    InputFile file = new InputFile(standardInput ? "standard input" : path.toString(), path);
    if (!standardInput && (Files.isRegularFile(path) || Files.isDirectory(path))) {
      return file;
    }
    try (InputStream in = standardInput ? System.in : Files.newInputStream(path)) {
      InputFile copy = temporary(file.name);
      try (OutputStream out = Files.newOutputStream(copy.path)) {
        in.transferTo(out);
      }
      return copy;
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** An empty file that only its owner can read, and that is deleted when the program ends. */
  public static InputFile temporary(String name) {
    try {
      Path path = Files.createTempFile("trailbridge-input", null);
      path.toFile().deleteOnExit();
      return new InputFile(name, path);
    } catch (IOException e) {
      throw new InputException(name, "cannot make a temporary file: " + e.getMessage(), e);
    }
  }

  /** Opens the content. The stream is buffered and supports marks. */
  public InputStream open() {
    try {
      InputStream in = new BufferedInputStream(Files.newInputStream(path), BUFFER_BYTES);
      try {
        return Arrays.equals(peek(in, GZIP.length), GZIP)
            ? new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES), BUFFER_BYTES)
            : in;
      } catch (IOException e) {
        in.close();
        throw e;
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The first bytes of the content, fewer if it is shorter. */
  public byte[] head(int length) {
    try (InputStream in = open()) {
      return in.readNBytes(length);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The whole of a small file, without a byte-order mark and with every line ended by LF. */
  public String text(Charset charset, int limitMebibytes) {
    int limit = limitMebibytes << 20;
    byte[] bytes = head(limit + 1);
    if (bytes.length > limit) {
      throw new InputException(name, "is larger than the limit of " + limitMebibytes + " MiB");
    }
    String text = new String(bytes, charset);
    if (text.indexOf(0) >= 0) {
      throw new InputException(name, "is UTF-16 or is not text; save it as UTF-8");
    }
    return text.replaceFirst("^\\uFEFF", "").replaceAll("\r\n?", "\n");
  }

  /** The next bytes of a stream from {@link #open}, which stay unread. */
  public static byte[] peek(InputStream in, int length) throws IOException {
    in.mark(length);
    byte[] bytes = in.readNBytes(length);
    in.reset();
    return bytes;
  }

  /** Closes something that was opened on this file. */
  public void close(Closeable opened) {
    try {
      opened.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public String line(long number) {
    return name + ", line " + number;
  }

  public InputException unreadable(IOException e) {
    String cause =
        switch (e) {
          case NoSuchFileException _ -> "no such file";
          case AccessDeniedException _ -> "permission denied";
          case EOFException _ -> "the compressed data is cut short; copy the file again";
          default -> "cannot be read: " + e.getMessage();
        };
    return new InputException(name, cause, e);
  }
}
