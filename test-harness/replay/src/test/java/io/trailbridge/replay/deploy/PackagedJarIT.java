package io.trailbridge.replay.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.trailbridge.localbq.LocalBigQuery;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import oracle.goldengate.datasource.AbstractHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the packaged jar as GoldenGate would: in a JVM of its own, on Java 17 where that is
 * installed, behind old copies of its libraries, with real credentials over TLS.
 */
class PackagedJarIT {
  private static final String TOKEN = "token-4f9a1c";
  private static final String PROXY_PASSWORD = "proxy-7be2";

  @TempDir Path folder;
  private LocalBigQuery bigQuery;
  private PrivateNetwork network;
  private HttpServer tokens;
  private int restPort;
  private int writePort;
  private int tokenPort;
  private String privateKey;

  @BeforeEach
  void startGoogle() throws Exception {
    bigQuery = LocalBigQuery.inMemory();
    network = new PrivateNetwork(folder.resolve("loopback.p12"));
    tokens = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    tokens.createContext(
        "/token",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange
                .getResponseBody()
                .write(
                    ("{\"access_token\": \"" + TOKEN + "\", \"expires_in\": 3600}")
                        .getBytes(UTF_8));
          }
        });
    tokens.start();
    restPort = network.secure(bigQuery.restUrl().getPort());
    writePort = network.secure(bigQuery.writeUrl().getPort());
    tokenPort = network.secure(tokens.getAddress().getPort());
    privateKey =
        Base64.getEncoder()
            .encodeToString(
                KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded());
    Files.writeString(
        folder.resolve("key.json"),
        """
        {"type": "service_account", "project_id": "from-key", "private_key_id": "1", "client_id": "2",
         "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n",
         "client_email": "writer@from-key.example", "token_uri": "https://127.0.0.1:%s/token"}
        """
            .formatted(privateKey, tokenPort));
  }

  @AfterEach
  void stopGoogle() throws IOException {
    tokens.stop(0);
    network.close();
    bigQuery.close();
  }

  @Test
  void writesAnAuditLogThroughAProxyThatWantsAPassword() throws Exception {
    int proxy = network.proxy("ogg", PROXY_PASSWORD);

    String log =
        run(
            List.of(),
            "auditLogMode=true",
            "credentialsFile=key.json",
            "batchSize=500",
            "proxyServer=127.0.0.1",
            "proxyPort=" + proxy,
            "proxyUsername=ogg",
            "proxyPassword=" + PROXY_PASSWORD);

    assertThat(bigQuery.rows("SELECT optype, ID FROM `from-key`.SHOP.NOTES ORDER BY _sequence"))
        .containsExactly(List.of("I", "1"), List.of("I", "2"), List.of("U", "2"));
    assertThat(network.tunnelled()).containsExactlyInAnyOrder(restPort, writePort, tokenPort);
    assertThat(log)
        .contains("INFO oracle.goldengate.trailbridge - gg.handler.bq.batchSize is not needed");
  }

  @Test
  void keepsAMirrorWithApplicationDefaultCredentialsAndTheJvmsProxy() throws Exception {
    int proxy = network.openProxy();

    String log =
        run(
            List.of(
                "-Dhttps.proxyHost=127.0.0.1",
                "-Dhttps.proxyPort=" + proxy,
                "-Dhttp.nonProxyHosts="),
            "bucket=staging");

    assertThat(bigQuery.rows("SELECT ID, LABEL FROM `from-key`.SHOP.NOTES ORDER BY ID"))
        .containsExactly(List.of("1", "first"), List.of("2", "corrigendum"));
    assertThat(network.tunnelled()).containsExactlyInAnyOrder(restPort, tokenPort);
    assertThat(log).contains("from-key.SHOP.NOTES");
  }

  /** Runs Replicat to its end with every logger wide open, and returns what it printed. */
  private String run(List<String> jvmOptions, String... settings) throws Exception {
    Files.write(
        folder.resolve("RBQ.properties"),
        Stream.concat(
                Stream.of(
                    "type=io.trailbridge.BigQueryHandler",
                    "journalDirectory=journal",
                    "url=https://127.0.0.1:" + restPort,
                    "storageUrl=https://127.0.0.1:" + restPort,
                    "writeUrl=https://127.0.0.1:" + writePort),
                Stream.of(settings))
            .map(line -> "gg.handler.bq." + line)
            .toList());
    Files.writeString(
        folder.resolve("logging.properties"),
        """
        handlers=java.util.logging.ConsoleHandler
        .level=ALL
        java.util.logging.ConsoleHandler.level=ALL
        """);
    Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
    List<String> command =
        new ArrayList<>(
            List.of(
                java().toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath(),
                "-DGROUPNAME=RBQ",
                "-Djdk.net.hosts.file=hosts",
                "-Djava.util.logging.config.file=logging.properties",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace",
                "-Djavax.net.ssl.trustStore=loopback.p12",
                "-Djavax.net.ssl.trustStorePassword=" + PrivateNetwork.STORE_PASSWORD));
    command.addAll(jvmOptions);
    command.addAll(List.of("io.trailbridge.TinyReplicat", "RBQ.properties"));
    Path output = folder.resolve("RBQ.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder
        .environment()
        .putAll(Map.of("GOOGLE_APPLICATION_CREDENTIALS", "key.json", "NO_GCE_CHECK", "true"));
    Process replicat = builder.start();
    boolean ended = replicat.waitFor(2, TimeUnit.MINUTES);
    int status = replicat.destroyForcibly().waitFor();
    String log = Files.readString(output);

    assertThat(ended && status == 0)
        .as("Replicat ends well:%n%s", log.substring(Math.max(0, log.length() - 6000)))
        .isTrue();
    List<String> secrets =
        List.of(TOKEN, PROXY_PASSWORD, privateKey.substring(100, 140), "corrigendum");
    assertThat(log.lines().filter(line -> secrets.stream().anyMatch(line::contains)))
        .as("log lines with secrets or row values")
        .isEmpty();
    return log;
  }

  private static String classPath() throws Exception {
    Path adapter =
        Path.of(AbstractHandler.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return Stream.of(
            adapter,
            Path.of("target/old-libraries/*"),
            JarContentsIT.JAR,
            Path.of("../../handler/target/test-classes"))
        .map(path -> path.toAbsolutePath().toString())
        .collect(joining(File.pathSeparator));
  }

  /** Java 17 if JAVA17_HOME names it or Linux has it in the usual place, else this JVM. */
  private static Path java() throws IOException {
    Path usual = Path.of("/usr/lib/jvm");
    try (Stream<Path> installed = Files.isDirectory(usual) ? Files.list(usual) : Stream.empty()) {
      Path java =
          Stream.concat(
                  Stream.ofNullable(System.getenv("JAVA17_HOME")).map(Path::of),
                  installed.filter(home -> home.getFileName().toString().contains("-17")).sorted())
              .map(home -> home.resolve("bin/java"))
              .filter(Files::isExecutable)
              .findFirst()
              .orElse(Path.of(System.getProperty("java.home"), "bin", "java"));
      System.out.println("Running the jar with " + java);
      return java;
    }
  }
}
