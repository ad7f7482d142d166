package io.trailbridge.localbq;

/** A refusal, with the HTTP status, reason and message that Google's service gives for it. */
public final class ServiceException extends RuntimeException {
  private final int status;
  private final String reason;

  public ServiceException(int status, String reason, String message) {
    super(message);
    this.status = status;
    this.reason = reason;
  }

  public static ServiceException invalid(String message) {
    return new ServiceException(400, "invalid", message);
  }

  public static ServiceException invalidQuery(String message) {
    return new ServiceException(400, "invalidQuery", message);
  }

  /** Something that BigQuery may accept, but that cannot be done faithfully here. */
  public static ServiceException unsupported(String what) {
    return invalidQuery("The local BigQuery does not support " + what);
  }

  public static ServiceException notFound(String what) {
    return new ServiceException(404, "notFound", "Not found: " + what);
  }

  public static ServiceException duplicate(String what) {
    return new ServiceException(409, "duplicate", "Already Exists: " + what);
  }

  /** A fault in this service itself. It is no 5xx, which clients would retry without end. */
  public static ServiceException defect(String what) {
    return invalid("The local BigQuery failed: " + what);
  }

  public static ServiceException defect(RuntimeException cause) {
    ServiceException defect = defect(cause.toString());
    defect.initCause(cause);
    return defect;
  }

  public int status() {
    return status;
  }

  public String reason() {
    return reason;
  }
}
