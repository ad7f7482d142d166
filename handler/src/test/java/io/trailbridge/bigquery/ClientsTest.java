package io.trailbridge.bigquery;

import static io.trailbridge.config.PropertiesText.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.rpc.ApiException;
import com.google.api.gax.rpc.BidiStream;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.cloud.storage.StorageException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Google's clients against token, REST and gRPC servers on loopback. */
@Timeout(120)
class ClientsTest {
  private static final String KEY = newKey();
  private static final String PEM =
      "-----BEGIN PRIVATE KEY-----\\n" + KEY + "\\n-----END PRIVATE KEY-----\\n";

  @TempDir Path folder;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Set<Object> connections = ConcurrentHashMap.newKeySet();
  private HttpServer http;
  private Server grpc;
  private String url;

  @BeforeEach
  void startServers() throws IOException {
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    http = HttpServer.create(loopback, 0);
    http.createContext("/", this::answer);
    http.start();
    url = "http://127.0.0.1:" + http.getAddress().getPort();
    grpc =
        NettyServerBuilder.forAddress(loopback)
            .maxConcurrentCallsPerConnection(100)
            .directExecutor()
            .addService(new WriteService())
            .intercept(new Recorder())
            .build()
            .start();
  }

  @AfterEach
  void stopServers() {
    http.stop(0);
    grpc.shutdownNow();
  }

  @Test
  void aKeyFileGivesTheProjectAndATokenForAllThreeClients() throws IOException {
    try (Clients clients = open("@credentialsFile=" + keyFile(url + "/token"))) {
      callEach(clients);

      assertThat(clients.project()).isEqualTo("from-key");
      assertThat(requests)
          .contains(
              "/bigquery/v2/projects/from-key/datasets/d Bearer own",
              "/storage/v1/b/b Bearer own",
              "grpc Bearer own");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\n", "\\\\n", " ", ""})
  void anInlineKeyWorksWhateverBecameOfItsLineBreaks(String lineBreak) {
    try (Clients clients =
        open(
            "@projectId=p",
            "@clientEmail=a@p.example",
            "@privateKey=" + PEM.replace("\\n", lineBreak),
            "@tokenUrl=" + url + "/token")) {
      clients.bigQuery().getDataset("d");

      assertThat(requests)
          .containsExactly("/token null", "/bigquery/v2/projects/p/datasets/d Bearer own");
    }
  }

  @Test
  void impersonationExchangesTheToken() throws IOException {
    try (Clients clients =
        open(
            "@credentialsFile=" + keyFile(url + "/token"),
            "@impersonateServiceAccount=w@p.example",
            "@impersonationUrl=" + url)) {
      callEach(clients);

      assertThat(requests)
          .contains(
              "/v1/projects/-/serviceAccounts/w@p.example:generateAccessToken Bearer own",
              "/storage/v1/b/b Bearer borrowed",
              "grpc Bearer borrowed");
    }
  }

  @Test
  void withoutCredentialsNoKeyIsReadAndNoProxyIsUsedForPlaintext() {
    try (Clients clients =
        open(
            "@projectId=p",
            "@credentials=none",
            "@credentialsFile=missing.json",
            "@proxyServer=127.0.0.1",
            "@proxyPort=" + grpc.getPort())) {
      callEach(clients);

      assertThat(requests)
          .containsExactly(
              "/bigquery/v2/projects/p/datasets/d null", "/storage/v1/b/b null", "grpc null");
    }
  }

  @Test
  void noClientRetries() {
    try (Clients clients = open("@projectId=p", "@credentials=none")) {
      assertThatThrownBy(() -> clients.bigQuery().getDataset("busy"))
          .isInstanceOf(BigQueryException.class);
      assertThatThrownBy(() -> clients.storage().get("busy")).isInstanceOf(StorageException.class);
      assertThatThrownBy(() -> clients.write().getWriteStream("busy"))
          .isInstanceOf(ApiException.class);

      assertThat(requests).hasSize(3);
    }
  }

  @Test
  void aBadKeyIsExplainedWithoutBeingQuoted() throws IOException {
    Path cut =
        Files.writeString(
            folder.resolve("cut.json"), Files.readString(keyFile(url)).substring(0, 600));

    assertThatThrownBy(() -> open("@credentialsFile=" + cut))
        .hasMessageContaining("not a service account's JSON key")
        .hasNoCause()
        .hasMessageNotContaining(KEY.substring(0, 20));
    assertThatThrownBy(
            () -> open("@clientEmail=a@p.example", "@privateKey=" + KEY.substring(0, 100)))
        .hasMessageContaining("privateKey is not a private key")
        .hasNoCause();
    assertThatThrownBy(() -> open("@credentialsFile=" + folder.resolve("none.json")))
        .hasMessageContaining("none.json, which does not exist");
    assertThatThrownBy(() -> open("@credentialsFile=" + keyFile("http://tokens.invalid/token")))
        .hasMessageContaining("unencrypted");
  }

  @Test
  void fifteenHundredAppendStreamsAreOpenAtOnce() {
    try (Clients clients = open("@projectId=p", "@credentials=none")) {
      List<BidiStream<AppendRowsRequest, AppendRowsResponse>> streams = new ArrayList<>();
      for (int i = 0; i < 1500; i++) {
        streams.add(clients.write().appendRowsCallable().call());
        streams.get(i).send(AppendRowsRequest.getDefaultInstance());
      }

      assertThat(streams).allMatch(stream -> stream.iterator().hasNext());
      assertThat(connections).hasSize(17);
    }
  }

  @Test
  void finishedCallsFreeTheirPlaceOnTheConnection() {
    try (Clients clients = open("@projectId=p", "@credentials=none")) {
      IntStream.range(0, 120).forEach(i -> clients.write().getWriteStream("s"));

      assertThat(connections).hasSize(1);
    }
  }

  private Clients open(String... lines) {
    return Clients.open(
        read(
                "@url=" + url,
                "@storageUrl=" + url,
                "@writeUrl=http://127.0.0.1:" + grpc.getPort(),
                String.join("\n", lines))
            .connection());
  }

  private static void callEach(Clients clients) {
    clients.bigQuery().getDataset("d");
    clients.storage().get("b");
    clients.write().getWriteStream("s");
  }

  private Path keyFile(String tokenUri) throws IOException {
    return Files.writeString(
        folder.resolve("key.json"),
        """
        {"type": "service_account", "project_id": "from-key", "private_key_id": "1", "private_key": "%s",
         "client_email": "a@from-key.example", "client_id": "2", "token_uri": "%s"}
        """
            .formatted(PEM, tokenUri));
  }

  private static String newKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      return Base64.getEncoder()
          .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    requests.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
    String body =
        path.equals("/token")
            ? "{\"access_token\": \"own\", \"expires_in\": 3600}"
            : "{\"accessToken\": \"borrowed\", \"expireTime\": \"2999-01-01T00:00:00Z\"}";
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    if (path.toLowerCase(Locale.ROOT).endsWith("token")) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    } else {
      exchange.sendResponseHeaders(path.endsWith("busy") ? 503 : 404, -1);
    }
    exchange.close();
  }

  private final class Recorder implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
      requests.add(
          "grpc "
              + headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)));
      connections.add(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
      return next.startCall(call, headers);
    }
  }

  private static final class WriteService extends BigQueryWriteGrpc.BigQueryWriteImplBase {
    @Override
    public void getWriteStream(GetWriteStreamRequest request, StreamObserver<WriteStream> out) {
      if (request.getName().equals("busy")) {
        out.onError(Status.UNAVAILABLE.asException());
      } else {
        out.onNext(WriteStream.getDefaultInstance());
        out.onCompleted();
      }
    }

    @Override
    public StreamObserver<AppendRowsRequest> appendRows(StreamObserver<AppendRowsResponse> out) {
      return new StreamObserver<>() {
        @Override
        public void onNext(AppendRowsRequest request) {
          out.onNext(AppendRowsResponse.getDefaultInstance());
        }

        @Override
        public void onError(Throwable cancelled) {}

        @Override
        public void onCompleted() {
          out.onCompleted();
        }
      };
    }
  }
}
