package io.trailbridge.localbq.rest;

import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.engine.Folder;
import io.trailbridge.localbq.engine.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resumable uploads, spooled to disk. A finished one repeats its last reply when asked again. */
final class Uploads {
  private static final Pattern RANGE =
      Pattern.compile("bytes (?:(\\d{1,18})-(?:-?\\d+|\\*)|\\*)/(?:(\\d{1,18})|\\*)");
  private static final int CHUNK = 256 << 10;
  private static final int FINISHED_KEPT = 1_000;

  private final Service service;
  private final Map<String, Upload> uploads = new ConcurrentHashMap<>();
  private final Deque<String> finished = new ArrayDeque<>();

  Uploads(Service service) {
    this.service = service;
  }

  List<Route> routes() {
    return List.of(new Route("PUT /upload/sessions/*", this::put));
  }

  /** Opens an upload. What follows it is made from the file and the call that ends it. */
  Reply start(Call call, BiFunction<Path, Call, Operation> then) {
    if (!call.parameter("uploadType").equals("resumable")) {
      throw ServiceException.unsupported("uploadType=" + call.parameter("uploadType") + " here");
    }
    String id = UUID.randomUUID().toString();
    uploads.put(id, new Upload(id, service.scratchFile(), then));
    return new Reply(
        200,
        Map.of("Location", call.base() + "/upload/sessions/" + id + "?upload_id=" + id),
        new byte[0]);
  }

  private Operation put(Call call) {
    Upload upload = uploads.get(call.part(0));
    Matcher range = RANGE.matcher(call.header("Content-Range"));
    if (upload == null) {
      throw ServiceException.notFound("Upload " + call.part(0));
    }
    if (!range.matches()) {
      throw ServiceException.invalid("Failed to parse Content-Range header.");
    }
    long start = range.group(1) == null ? 0 : Long.parseLong(range.group(1));
    if (range.group(2) == null) {
      return new Operation(
          new Request("uploads.chunk", upload.id, null), _ -> upload.add(start, call.body()));
    }
    Operation last = upload.then.apply(upload.file, call);
    return new Operation(
        last.request(),
        decision ->
            upload.finish(
                start,
                call.body(),
                Long.parseLong(range.group(2)),
                () -> last.work().apply(decision)));
  }

  private synchronized void forgetOldest(String id) {
    finished.add(id);
    if (finished.size() > FINISHED_KEPT) {
      uploads.remove(finished.remove());
    }
  }

  /** Its file holds exactly the first {@code size} bytes, however chunks are repeated. */
  private final class Upload {
    private final String id;
    private final Path file;
    private final BiFunction<Path, Call, Operation> then;
    private long size;
    private @Nullable Reply result;

    Upload(String id, Path file, BiFunction<Path, Call, Operation> then) {
      this.id = id;
      this.file = file;
      this.then = then;
    }

    synchronized Reply add(long start, byte[] chunk) {
      if (result != null) {
        return result;
      }
      if (chunk.length % CHUNK != 0) {
        throw ServiceException.invalid(
            "The size of a chunk before the last must be a multiple of 262144 bytes.");
      }
      write(start, chunk);
      return new Reply(
          308, size == 0 ? Map.of() : Map.of("Range", "bytes=0-" + (size - 1)), new byte[0]);
    }

    synchronized Reply finish(long start, byte[] chunk, long total, Supplier<Reply> work) {
      if (result == null) {
        write(start, chunk);
        if (size != total) {
          throw ServiceException.invalid(
              "The upload has " + size + " bytes, but its size is given as " + total + ".");
        }
        try {
          result = work.get();
        } catch (ServiceException e) {
          Folder.delete(file);
          result = Reply.of(e);
        }
        forgetOldest(id);
      }
      return result;
    }

    private void write(long start, byte[] chunk) {
      if (start > size) {
        throw ServiceException.invalid(
            "The upload offset " + start + " exceeds the " + size + " bytes already uploaded.");
      }
      int known = (int) Math.min(size - start, chunk.length);
      try (OutputStream out =
          Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        out.write(chunk, known, chunk.length - known);
        size += chunk.length - known;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
