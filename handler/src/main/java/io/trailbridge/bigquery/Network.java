package io.trailbridge.bigquery;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.auth.http.HttpTransportFactory;
import io.grpc.Grpc;
import io.grpc.HttpConnectProxiedSocketAddress;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.util.internal.logging.InternalLoggerFactory;
import io.grpc.netty.shaded.io.netty.util.internal.logging.JdkLoggerFactory;
import io.trailbridge.config.ConnectionSettings;
import io.trailbridge.config.Endpoint;
import io.trailbridge.config.Secret;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URL;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections, directly or through the proxy. Only TLS goes through a proxy: plaintext is for
 * this machine and its metadata server, and a proxy could read it.
 */
final class Network implements HttpTransportFactory {
  private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";

  /**
   * Below INFO these print tokens and rows. They are held here because a logger that nobody holds
   * forgets its level.
   */
  private static final List<Logger> WIRE_LOGS =
      Stream.of(
              HttpTransport.class.getName(),
              Grpc.class.getPackageName(),
              "sun.net.www.protocol.http.HttpURLConnection")
          .map(Logger::getLogger)
          .toList();

  private final ConnectionSettings.@Nullable Proxy proxy;
  private final @Nullable Authenticator proxyLogin;

  Network(ConnectionSettings.@Nullable Proxy proxy) {
    this.proxy = proxy;
    this.proxyLogin =
        proxy == null || proxy.user() == null ? null : login(proxy.user(), proxy.password());
    WIRE_LOGS.forEach(log -> log.setLevel(Level.INFO));
  }

  private static Authenticator login(String user, Secret password) {
    // The JDK refuses basic authentication for tunnels unless it is told otherwise.
    System.getProperties().putIfAbsent(TUNNEL_SCHEMES, "");
    return new Authenticator() {
      @Override
      protected @Nullable PasswordAuthentication getPasswordAuthentication() {
        return getRequestorType() == RequestorType.PROXY
            ? new PasswordAuthentication(user, password.reveal().toCharArray())
            : null;
      }
    };
  }

  @Override
  public HttpTransport create() {
    return new NetHttpTransport.Builder().setConnectionFactory(this::open).build();
  }

  private HttpURLConnection open(URL url) throws IOException {
    if (!url.getProtocol().equals("https")) {
      return (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    }
    if (proxy == null) {
      return (HttpURLConnection) url.openConnection();
    }
    HttpURLConnection connection =
        (HttpURLConnection) url.openConnection(new Proxy(Proxy.Type.HTTP, address(proxy)));
    if (proxyLogin != null) {
      connection.setAuthenticator(proxyLogin);
    }
    return connection;
  }

  /** A channel that connects at its first call. */
  ManagedChannel channelTo(Endpoint endpoint) {
    // Left to itself Netty prints each frame to slf4j, where this class cannot set its level.
    InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
    ManagedChannelBuilder<?> channel =
        NettyChannelBuilder.forTarget(
                "dns:///" + endpoint.host() + ":" + endpoint.port(),
                endpoint.isPlaintext()
                    ? InsecureChannelCredentials.create()
                    : TlsChannelCredentials.create())
            .userAgent(Clients.USER_AGENT)
            // Replies are tiny and are only queued. A thread hop for each, and the ping by which
            // gRPC would tune its window, cost as much as encoding hundreds of rows.
            .directExecutor()
            .flowControlWindow(NettyChannelBuilder.DEFAULT_FLOW_CONTROL_WINDOW)
            .disableRetry()
            .disableServiceConfigLookUp()
            .keepAliveTime(1, TimeUnit.MINUTES)
            .keepAliveTimeout(1, TimeUnit.MINUTES)
            // A refused request comes back with an error for each of its rows.
            .maxInboundMessageSize(64 << 20)
            .maxInboundMetadataSize(1 << 20);
    ConnectionSettings.Proxy tunnel = proxy;
    if (endpoint.isPlaintext()) {
      channel.proxyDetector(target -> null);
    } else if (tunnel != null) {
      channel.proxyDetector(target ->
          HttpConnectProxiedSocketAddress.newBuilder()
              .setTargetAddress((InetSocketAddress) target)
              .setProxyAddress(address(tunnel))
              .setUsername(tunnel.user())
              .setPassword(tunnel.password().reveal())
              .build());
    }
    return channel.build();
  }

  private static InetSocketAddress address(ConnectionSettings.Proxy proxy) throws IOException {
    return new InetSocketAddress(InetAddress.getByName(proxy.host()), proxy.port());
  }
}
