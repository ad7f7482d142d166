package io.trailbridge.localbq.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.ModelClock;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.model.Json;
import io.trailbridge.localbq.model.Temporals;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Cloud Storage. An object's file is in place before its entry commits, and goes after it does. */
public final class Buckets {
  private static final Pattern BUCKET =
      Pattern.compile("(?!goog)[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]");
  private static final Pattern URI = Pattern.compile("gs://([^/]+)/(.+)");

  private final Database database;
  private final ModelClock clock;
  private final Path folder;
  private final Ledger<ObjectNode> buckets;
  private final Ledger<ObjectNode> objects;

  Buckets(Database database, ModelClock clock, Path folder) {
    this.database = database;
    this.clock = clock;
    this.folder = folder;
    this.buckets = Ledger.ofJson(database, "buckets");
    this.objects = Ledger.ofJson(database, "objects");
  }

  public ObjectNode bucket(String name) {
    return buckets
        .find(name)
        .orElseThrow(
            () -> new ServiceException(404, "notFound", "The specified bucket does not exist."));
  }

  public ObjectNode createBucket(JsonNode given) {
    String name = given.path("name").asString("");
    if (!BUCKET.matcher(name).matches()
        || Stream.of(name.split("\\.")).anyMatch(part -> part.length() > 63)) {
      throw ServiceException.invalid("Invalid bucket name: '" + name + "'");
    }
    if (buckets.find(name).isPresent()) {
      throw new ServiceException(
          409,
          "conflict",
          "Your previous request to create the named bucket succeeded and you already own it.");
    }
    ObjectNode bucket = Json.patched(Json.object().put("storageClass", "STANDARD"), given);
    bucket
        .put("kind", "storage#bucket")
        .put("id", name)
        .put("metageneration", "1")
        .put("timeCreated", timestamp());
    bucket.put("location", given.path("location").asString("US").toUpperCase(Locale.ROOT));
    buckets.put(name, bucket);
    return bucket;
  }

  public void deleteBucket(String name) {
    if (!list(name, "").isEmpty()) {
      throw new ServiceException(409, "conflict", "The bucket you tried to delete is not empty.");
    }
    buckets.remove(name);
  }

  public List<ObjectNode> list(String bucket, String prefix) {
    return objects.startingWith(bucket(bucket).path("name").asString() + "/" + prefix);
  }

  public List<String> uris() {
    return objects.startingWith("").stream()
        .map(o -> "gs://" + o.path("bucket").asString() + "/" + o.path("name").asString())
        .toList();
  }

  public ObjectNode object(String bucket, String name) {
    return objects
        .find(bucket + "/" + name)
        .orElseThrow(
            () -> new ServiceException(404, "notFound", "No such object: " + bucket + "/" + name));
  }

  public Path file(JsonNode object) {
    return folder.resolve(object.path("generation").asString());
  }

  /** Refuses unless the object has the wanted generation, where 0 is none and empty is any. */
  public void checkGeneration(String bucket, String name, String wanted) {
    String actual =
        objects
            .find(bucket + "/" + name)
            .map(object -> object.path("generation").asString())
            .orElse("0");
    if (!wanted.isEmpty() && !wanted.equals(actual)) {
      throw new ServiceException(
          412, "conditionNotMet", "At least one of the pre-conditions you specified did not hold.");
    }
  }

  /** Makes an object of an uploaded file, which it moves. */
  public ObjectNode put(String bucket, JsonNode given, String ifGeneration, Path upload) {
    String name = given.path("name").asString("");
    if (name.isEmpty()
        || name.getBytes(UTF_8).length > 1024
        || name.contains("\n")
        || name.contains("\r")) {
      throw ServiceException.invalid("The object name is missing or invalid.");
    }
    try {
      String checksum = crc32c(upload);
      if (!given.path("crc32c").asString(checksum).equals(checksum)) {
        throw ServiceException.invalid(
            "Provided CRC32C \"%s\" doesn't match calculated CRC32C \"%s\"."
                .formatted(given.path("crc32c").asString(), checksum));
      }
      ObjectNode object =
          Json.patched(Json.object(), given)
              .put("kind", "storage#object")
              .put("bucket", bucket)
              .put("crc32c", checksum);
      object
          .put("size", Long.toString(Files.size(upload)))
          .put("metageneration", "1")
          .put("timeCreated", timestamp())
          .put("updated", timestamp());
      object.put("generation", Long.toString(Temporals.micros(clock.instant())));
      Files.move(upload, file(object));
      replace(bucket, name, ifGeneration, object);
      return object;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Puts an object, or nothing, in place of what has the name. */
  public void replace(
      String bucket, String name, String ifGeneration, @Nullable ObjectNode object) {
    try {
      database
          .transaction(() -> {
            ObjectNode _ = object == null ? object(bucket, name) : bucket(bucket);
            checkGeneration(bucket, name, ifGeneration);
            Optional<ObjectNode> old = objects.find(bucket + "/" + name);
            if (object == null) {
              objects.remove(bucket + "/" + name);
            } else {
              objects.put(bucket + "/" + name, object);
            }
            return old;
          })
          .ifPresent(old -> Folder.delete(file(old)));
    } catch (ServiceException e) {
      if (object != null) {
        Folder.delete(file(object));
      }
      throw e;
    }
  }

  /** The files that a load job's URI names. It may have one wildcard. */
  List<Path> files(String uri) {
    Matcher parts = URI.matcher(uri);
    if (!parts.matches()) {
      throw ServiceException.invalid("Source URI must be a Google Cloud Storage location: " + uri);
    }
    String name = parts.group(2);
    int star = name.indexOf('*');
    List<ObjectNode> found =
        star < 0
            ? objects.find(parts.group(1) + "/" + name).stream().toList()
            : list(parts.group(1), name.substring(0, star)).stream()
                .filter(o -> o.path("name").asString().endsWith(name.substring(star + 1)))
                .toList();
    if (found.isEmpty()) {
      throw ServiceException.notFound("URI " + uri);
    }
    return found.stream().map(this::file).toList();
  }

  private String timestamp() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS).toString();
  }

  private static String crc32c(Path file) throws IOException {
    CRC32C checksum = new CRC32C();
    try (InputStream in =
        new java.util.zip.CheckedInputStream(Files.newInputStream(file), checksum)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return Base64.getEncoder()
        .encodeToString(
            ByteBuffer.allocate(Integer.BYTES).putInt((int) checksum.getValue()).array());
  }
}
