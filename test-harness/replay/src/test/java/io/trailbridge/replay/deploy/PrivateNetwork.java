package io.trailbridge.replay.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** TLS in front of plaintext servers, and a proxy that reaches only those, all on loopback. */
final class PrivateNetwork implements AutoCloseable {
  static final String STORE_PASSWORD = "changeit";

  private interface Conversation {
    void hold(Socket client) throws IOException;
  }

  private final SSLContext tls = SSLContext.getInstance("TLS");
  private final List<ServerSocket> listeners = new CopyOnWriteArrayList<>();
  private final Set<Integer> tunnelled = ConcurrentHashMap.newKeySet();

  /** Makes a certificate for 127.0.0.1 in a new key store, which serves as a trust store too. */
  PrivateNetwork(Path keyStore) throws IOException, GeneralSecurityException, InterruptedException {
    new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            "loopback",
            "-dname",
            "CN=loopback",
            "-ext",
            "san=ip:127.0.0.1",
            "-keystore",
            keyStore.toString(),
            "-storepass",
            STORE_PASSWORD)
        .start()
        .waitFor();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(
        KeyStore.getInstance(keyStore.toFile(), STORE_PASSWORD.toCharArray()),
        STORE_PASSWORD.toCharArray());
    tls.init(keys.getKeyManagers(), null, null);
  }

  /** The port at which a plaintext port can be reached with TLS. */
  int secure(int plaintextPort) throws IOException {
    return serve(
        tls.getServerSocketFactory().createServerSocket(0, 50, InetAddress.getLoopbackAddress()),
        client -> {
          ((SSLSocket) client)
              .setHandshakeApplicationProtocolSelector((_, offered) -> offered.getFirst());
          relay(client, plaintextPort);
        });
  }

  /** The port of a new proxy that demands basic authentication. */
  int proxy(String user, String password) throws IOException {
    String login =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    return proxyDemanding(login);
  }

  /** The port of a new proxy that asks for no password. */
  int openProxy() throws IOException {
    return proxyDemanding("");
  }

  private int proxyDemanding(String login) throws IOException {
    return serve(
        new ServerSocket(0, 50, InetAddress.getLoopbackAddress()),
        client -> {
          String head = head(client.getInputStream());
          Optional<Integer> port =
              listeners.stream()
                  .map(ServerSocket::getLocalPort)
                  .filter(ours -> head.startsWith("CONNECT 127.0.0.1:" + ours + " "))
                  .findAny();
          if (port.isEmpty() || !head.contains(login)) {
            client
                .getOutputStream()
                .write(
                    "HTTP/1.1 407 Who?\r\nProxy-Authenticate: Basic realm=\"proxy\"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
                        .getBytes(UTF_8));
            return;
          }
          tunnelled.add(port.get());
          client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
          relay(client, port.get());
        });
  }

  /** The ports that have been reached through a proxy. */
  Set<Integer> tunnelled() {
    return tunnelled;
  }

  private int serve(ServerSocket listener, Conversation conversation) {
    listeners.add(listener);
    untilHungUp(() -> {
      while (true) {
        Socket client = listener.accept();
        client.setTcpNoDelay(true);
        untilHungUp(() -> {
          try (client) {
            conversation.hold(client);
            return null;
          }
        });
      }
    });
    return listener.getLocalPort();
  }

  private static void relay(Socket client, int port) throws IOException {
    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
      server.setTcpNoDelay(true);
      untilHungUp(() -> {
        try (server) {
          return client.getInputStream().transferTo(server.getOutputStream());
        }
      });
      server.getInputStream().transferTo(client.getOutputStream());
    }
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int next; head.indexOf("\r\n\r\n") < 0 && (next = in.read()) >= 0; ) {
      head.append((char) next);
    }
    return head.toString();
  }

  /** Runs in the background. A closed socket is how each such task ends. */
  private static void untilHungUp(Callable<?> task) {
    Thread.startVirtualThread(new FutureTask<>(task));
  }

  @Override
  public void close() throws IOException {
    for (ServerSocket listener : listeners) {
      listener.close();
    }
  }
}
