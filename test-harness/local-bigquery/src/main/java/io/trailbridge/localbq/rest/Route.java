package io.trailbridge.localbq.rest;

import io.trailbridge.localbq.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** An HTTP method and path, in which {@code *} matches one segment, and what it leads to. */
record Route(String pattern, Function<Call, Operation> operation) {
  /** A call that does not start a job. Its resource is its parts, joined as Google joins them. */
  static Route of(String pattern, String method, Function<Call, Reply> work) {
    String separator = pattern.contains("/storage/") ? "/" : ".";
    return new Route(
        pattern,
        call ->
            new Operation(
                new Request(method, String.join(separator, call.parts()), null),
                _ -> work.apply(call)));
  }

  /** What the wildcards match in a method followed by path segments. */
  Optional<List<String>> match(List<String> segments) {
    List<String> wanted = List.of(pattern.replace(" ", "").split("/"));
    List<String> parts = new ArrayList<>();
    if (wanted.size() != segments.size()) {
      return Optional.empty();
    }
    for (int i = 0; i < wanted.size(); i++) {
      String segment = segments.get(i);
      String suffix = wanted.get(i).substring(1);
      if (wanted.get(i).startsWith("*") && segment.endsWith(suffix)) {
        parts.add(segment.substring(0, segment.length() - suffix.length()));
      } else if (!wanted.get(i).equals(segment)) {
        return Optional.empty();
      }
    }
    return Optional.of(parts);
  }
}
