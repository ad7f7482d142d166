package io.trailbridge.bigquery;

import com.google.api.client.http.HttpResponseException;
import com.google.api.gax.rpc.ApiException;
import com.google.cloud.BaseServiceException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.trailbridge.change.Fault;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells faults that pass by themselves from those that need a person. */
public final class Passing {
  private static final Set<Integer> HTTP_CODES = Set.of(408, 410, 429, 500, 502, 503, 504);

  /** Some of these come with HTTP 400 or 403. */
  private static final Set<String> REASONS =
      Set.of(
          "backendError",
          "internalError",
          "rateLimitExceeded",
          "jobBackendError",
          "jobInternalError",
          "jobRateLimitExceeded",
          "quotaExceeded",
          "tableUnavailable",
          "timeout",
          "stopped");

  /** Conflicts have no reason of their own. */
  private static final Pattern CONFLICTS =
      Pattern.compile(
          "due to concurrent update|Could not serialize access|Too many DML statements"
              + "|too many table update operations|Exceeded rate limits",
          Pattern.CASE_INSENSITIVE);

  private static final Set<Status.Code> GRPC_CODES =
      Set.of(
          Status.Code.ABORTED,
          Status.Code.CANCELLED,
          Status.Code.DEADLINE_EXCEEDED,
          Status.Code.INTERNAL,
          Status.Code.RESOURCE_EXHAUSTED,
          Status.Code.UNAVAILABLE,
          Status.Code.UNKNOWN);

  private Passing() {}

  public static boolean test(Throwable fault) {
    if (fault instanceof Fault || causes(fault).anyMatch(CertificateException.class::isInstance)) {
      return false;
    }
    // The outermost answer from Google decides; with none, the network failed.
    return causes(fault)
        .flatMap(cause -> verdict(cause).stream())
        .findFirst()
        .orElseGet(() -> causes(fault).anyMatch(IOException.class::isInstance));
  }

  /** The gRPC code of a fault from the Storage Write API, however it is wrapped. */
  public static Status.Code grpcCode(Throwable fault) {
    return Status.fromThrowable(fault).getCode();
  }

  private static Optional<Boolean> verdict(Throwable fault) {
    if (fault instanceof NotYet) {
      return Optional.of(true);
    }
    if (fault instanceof BaseServiceException service
        && (service.getCode() > 0 || service.getReason() != null)) {
      return Optional.of(
          HTTP_CODES.contains(service.getCode())
              || REASONS.contains(String.valueOf(service.getReason()))
              || CONFLICTS.matcher(String.valueOf(service.getMessage())).find());
    }
    if (fault instanceof HttpResponseException http) {
      return Optional.of(HTTP_CODES.contains(http.getStatusCode()));
    }
    if (fault instanceof ApiException || fault instanceof StatusRuntimeException) {
      // A token server's refusal is reported as UNAVAILABLE, and one that is down as
      // UNAUTHENTICATED.
      return causes(fault).anyMatch(IOException.class::isInstance)
          ? Optional.empty()
          : Optional.of(GRPC_CODES.contains(grpcCode(fault)));
    }
    return Optional.empty();
  }

  private static Stream<Throwable> causes(Throwable fault) {
    return Stream.iterate(fault, Objects::nonNull, cause -> cause.getCause());
  }
}
