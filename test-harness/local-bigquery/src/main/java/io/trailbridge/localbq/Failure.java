package io.trailbridge.localbq;

/** The faults of the service that an {@link Interceptor} can inject. */
public enum Failure {
  UNAVAILABLE(503, "backendError", "The service is currently unavailable."),
  INTERNAL(500, "internalError", "An internal error occurred and the request was not completed."),
  RATE_LIMIT(403, "rateLimitExceeded", "Exceeded rate limits: too many api requests per user."),
  QUOTA_EXCEEDED(403, "quotaExceeded", "Quota exceeded: Your project exceeded a daily quota."),
  ACCESS_DENIED(403, "accessDenied", "Access Denied: Permission denied on the resource."),
  BILLING_NOT_ENABLED(403, "billingNotEnabled", "Billing has not been enabled for this project."),
  NOT_FOUND(404, "notFound", "Not found: The resource does not exist."),
  UNAUTHENTICATED(401, "authError", "Request had invalid authentication credentials."),
  CONCURRENT_UPDATE(
      400, "invalidQuery", "Transaction is aborted due to concurrent update against table."),
  RESOURCES_EXCEEDED(400, "resourcesExceeded", "Resources exceeded during query execution.");

  private final int status;
  private final String reason;
  private final String message;

  Failure(int status, String reason, String message) {
    this.status = status;
    this.reason = reason;
    this.message = message;
  }

  public ServiceException toException() {
    return new ServiceException(status, reason, message);
  }
}
