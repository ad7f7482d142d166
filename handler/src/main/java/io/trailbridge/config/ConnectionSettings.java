package io.trailbridge.config;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How Google is reached.
 *
 * @param keyPrefix {@code gg.handler.NAME.}, for naming settings in messages
 * @param impersonation service accounts, each acting as the next; the last one does the work
 * @param proxy null to follow the JVM's proxy settings
 */
public record ConnectionSettings(
    String keyPrefix,
    Account bigQuery,
    Account storage,
    List<String> impersonation,
    Endpoints endpoints,
    @Nullable Proxy proxy,
    Duration connectTimeout,
    Duration readTimeout) {

  /**
   * Who uses a service. Oracle's files can give Cloud Storage an account of its own.
   *
   * @param projectId null for the credentials' project
   */
  public record Account(Identity identity, @Nullable String projectId) {}

  /** Addresses that replace Google's public ones, where not null. */
  public record Endpoints(
      @Nullable Endpoint bigQuery,
      @Nullable Endpoint write,
      @Nullable Endpoint storage,
      @Nullable Endpoint token,
      @Nullable Endpoint impersonation) {}

  /** An HTTP proxy that tunnels TLS. */
  public record Proxy(String host, int port, @Nullable String user, Secret password) {}
}
