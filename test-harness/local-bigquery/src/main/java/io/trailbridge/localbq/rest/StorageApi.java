package io.trailbridge.localbq.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.trailbridge.localbq.Request;
import io.trailbridge.localbq.ServiceException;
import io.trailbridge.localbq.engine.Buckets;
import io.trailbridge.localbq.engine.Service;
import io.trailbridge.localbq.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Cloud Storage's {@code buckets} and {@code objects} methods. */
record StorageApi(Service service, Uploads uploads) {
  private static final String BUCKETS = "/storage/v1/b";
  private static final Pattern BOUNDARY = Pattern.compile("boundary=\"?([^\";]+)");
  private static final Pattern CHECKSUM = Pattern.compile("crc32c=([^,]+)");

  List<Route> routes() {
    Buckets buckets = service.buckets();
    return List.of(
        Route.of(
            "POST " + BUCKETS,
            "buckets.insert",
            atomic(call -> Reply.of(buckets.createBucket(call.json())))),
        Route.of(
            "GET " + BUCKETS + "/*",
            "buckets.get",
            atomic(call -> Reply.of(buckets.bucket(call.part(0))))),
        Route.of("DELETE " + BUCKETS + "/*", "buckets.delete", atomic(this::deleteBucket)),
        Route.of(
            "GET " + BUCKETS + "/*/iam/testPermissions",
            "buckets.testIamPermissions",
            atomic(this::permissions)),
        Route.of("GET " + BUCKETS + "/*/o", "objects.list", atomic(this::list)),
        Route.of("GET " + BUCKETS + "/*/o/*", "objects.get", atomic(this::get)),
        Route.of("GET /download" + BUCKETS + "/*/o/*", "objects.get", atomic(this::get)),
        Route.of("DELETE " + BUCKETS + "/*/o/*", "objects.delete", this::delete),
        new Route("POST /upload" + BUCKETS + "/*/o", this::upload));
  }

  private Function<Call, Reply> atomic(Function<Call, Reply> work) {
    return call -> service.database().transaction(() -> work.apply(call));
  }

  private Reply deleteBucket(Call call) {
    service.buckets().deleteBucket(call.part(0));
    return Reply.NO_CONTENT;
  }

  private Reply permissions(Call call) {
    ObjectNode _ = service.buckets().bucket(call.part(0));
    return Reply.of(service.granted(List.of(call.parameter("permissions").split(","))));
  }

  private Reply list(Call call) {
    if (!call.parameter("delimiter").isEmpty()) {
      throw ServiceException.unsupported("listing objects with a delimiter");
    }
    return Reply.of(
        call.page(
            "items",
            service.buckets().list(call.part(0), call.parameter("prefix")),
            "name",
            1_000));
  }

  private Reply get(Call call) {
    ObjectNode object = service.buckets().object(call.part(0), call.part(1));
    if (!call.parameter("alt").equals("media")) {
      return Reply.of(object);
    }
    try {
      return new Reply(
          200,
          Map.of("x-goog-generation", object.path("generation").asString()),
          Files.readAllBytes(service.buckets().file(object)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply delete(Call call) {
    service
        .buckets()
        .replace(call.part(0), call.part(1), call.parameter("ifGenerationMatch"), null);
    return Reply.NO_CONTENT;
  }

  private Operation upload(Call call) {
    if (call.parameter("uploadType").equals("multipart")) {
      return multipart(call);
    }
    return new Operation(
        new Request("uploads.start", call.part(0), null),
        _ -> {
          ObjectNode _ = service.database().locked(() -> service.buckets().bucket(call.part(0)));
          return uploads.start(call, (file, last) -> insert(call, call.json(), last, () -> file));
        });
  }

  private Operation multipart(Call call) {
    Matcher boundary = BOUNDARY.matcher(call.header("Content-Type"));
    String body = new String(call.body(), ISO_8859_1);
    String delimiter = "\r\n--" + (boundary.find() ? boundary.group(1) : "");
    int metadata = body.indexOf("\r\n\r\n") + 4;
    int between = body.indexOf(delimiter, metadata);
    int content = body.indexOf("\r\n\r\n", between) + 4;
    int end = body.lastIndexOf(delimiter + "--");
    if (between < 0 || end < content) {
      throw ServiceException.invalid("Malformed multipart body.");
    }
    return insert(
        call,
        Json.parseObject(new String(call.body(), metadata, between - metadata, UTF_8)),
        call,
        () -> {
          try {
            return Files.write(
                service.scratchFile(), Arrays.copyOfRange(call.body(), content, end));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private Operation insert(Call first, ObjectNode metadata, Call last, Supplier<Path> file) {
    String bucket = first.part(0);
    String name = metadata.path("name").asString(first.parameter("name"));
    Matcher checksum = CHECKSUM.matcher(last.header("x-goog-hash"));
    if (checksum.find() && !metadata.hasNonNull("crc32c")) {
      metadata.put("crc32c", checksum.group(1));
    }
    return new Operation(
        new Request("objects.insert", bucket + "/" + name, null),
        _ ->
            Reply.of(
                service
                    .buckets()
                    .put(
                        bucket,
                        metadata.put("name", name),
                        first.parameter("ifGenerationMatch"),
                        file.get())));
  }
}
