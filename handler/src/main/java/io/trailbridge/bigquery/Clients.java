package io.trailbridge.bigquery;

import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.InstantiatingExecutorProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedHeaderProvider;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.OAuth2CredentialsWithRefresh;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteSettings;
import com.google.cloud.http.HttpTransportOptions;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import com.google.common.base.Suppliers;
import io.trailbridge.config.ConnectionSettings;
import io.trailbridge.config.ConnectionSettings.Account;
import io.trailbridge.config.Endpoint;
import io.trailbridge.config.Identity;
import io.trailbridge.config.SettingsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Google's three clients, each built when first asked for. None of them retries: the caller knows
 * which requests are safe to repeat. Any thread may call.
 */
public final class Clients implements AutoCloseable {
  static final String USER_AGENT = "trailbridge";

  /** An account's credentials and project. */
  private record Session(Credentials credentials, String project) {}

  private final ConnectionSettings settings;
  private final Network network;
  private final Session session;
  private final Session storageSession;
  private final Supplier<BigQuery> bigQuery = Suppliers.memoize(this::newBigQuery);
  private final Supplier<Storage> storage = Suppliers.memoize(this::newStorage);
  private final Supplier<BigQueryWriteClient> write = Suppliers.memoize(this::newWriteClient);
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();

  private Clients(ConnectionSettings settings) {
    this.settings = settings;
    network = new Network(settings.proxy());
    SignIn signIn = new SignIn(settings, network);
    session = session(signIn, settings.bigQuery(), settings.keyPrefix());
    storageSession =
        settings.storage().equals(settings.bigQuery())
            ? session
            : session(signIn, settings.storage(), settings.keyPrefix());
  }

  /**
   * Reads the credentials. No token is fetched until a client makes a request.
   *
   * @throws SettingsException if they cannot be read, or no project is known
   */
  public static Clients open(ConnectionSettings settings) {
    return new Clients(settings);
  }

  private static Session session(SignIn signIn, Account account, String keyPrefix) {
    Credentials credentials = NoCredentials.getInstance();
    String project = account.projectId();
    if (!(account.identity() instanceof Identity.Anonymous)) {
      GoogleCredentials own = signIn.credentials(account.identity());
      credentials = signIn.impersonated(own);
      project = project == null ? own.getProjectId() : project;
    }
    if (project == null) {
      throw new SettingsException(
          keyPrefix + "projectId must be set, because the credentials name no project.");
    }
    return new Session(credentials, project);
  }

  /** The project that runs jobs, and holds the datasets of targets that name no other. */
  public String project() {
    return session.project();
  }

  public BigQuery bigQuery() {
    return bigQuery.get();
  }

  public Storage storage() {
    return storage.get();
  }

  /**
   * The Storage Write client. An append stream must be opened with the header {@code
   * x-goog-request-params: write_stream=NAME}, by which Google finds the table's region.
   */
  public BigQueryWriteClient write() {
    return write.get();
  }

  private BigQuery newBigQuery() {
    return BigQueryOptions.newBuilder()
        .setHost(endpoint(settings.endpoints().bigQuery(), "url", "bigquery").toString())
        .setProjectId(session.project())
        .setCredentials(session.credentials())
        .setTransportOptions(http())
        .setHeaderProvider(FixedHeaderProvider.create("user-agent", USER_AGENT))
        .setRetrySettings(ServiceOptions.getNoRetrySettings())
        .build()
        .getService();
  }

  private Storage newStorage() {
    return StorageOptions.http()
        .setHost(endpoint(settings.endpoints().storage(), "storageUrl", "storage").toString())
        .setProjectId(storageSession.project())
        .setCredentials(storageSession.credentials())
        .setTransportOptions(http())
        .setHeaderProvider(FixedHeaderProvider.create("user-agent", USER_AGENT))
        .setRetrySettings(ServiceOptions.getNoRetrySettings())
        .build()
        .getService();
  }

  private HttpTransportOptions http() {
    return HttpTransportOptions.newBuilder()
        .setHttpTransportFactory(network)
        .setConnectTimeout((int) settings.connectTimeout().toMillis())
        .setReadTimeout((int) settings.readTimeout().toMillis())
        .build();
  }

  private BigQueryWriteClient newWriteClient() {
    Endpoint endpoint = endpoint(settings.endpoints().write(), "writeUrl", "bigquerystorage");
    ChannelPool channels = new ChannelPool(() -> network.channelTo(endpoint));
    closers.add(channels::shutdownNow);
    BigQueryWriteSettings.Builder builder =
        BigQueryWriteSettings.newBuilder()
            .setEndpoint(endpoint.host() + ":" + endpoint.port())
            .setTransportChannelProvider(
                FixedTransportChannelProvider.create(GrpcTransportChannel.create(channels)))
            .setCredentialsProvider(
                session.credentials() instanceof GoogleCredentials google
                    ? FixedCredentialsProvider.create(
                        endpoint.isPlaintext() ? tokensOf(google) : google)
                    : NoCredentialsProvider.create())
            .setBackgroundExecutorProvider(
                InstantiatingExecutorProvider.newBuilder().setExecutorThreadCount(1).build());
    Duration timeout = settings.connectTimeout().plus(settings.readTimeout());
    builder
        .getStubSettingsBuilder()
        .unaryMethodSettingsBuilders()
        .forEach(method -> method.setSimpleTimeoutNoRetriesDuration(timeout));
    try {
      BigQueryWriteClient client = BigQueryWriteClient.create(builder.build());
      closers.add(client::shutdownNow);
      return client;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot create the Storage Write client for " + endpoint, e);
    }
  }

  /** gRPC keeps Google's credentials off plaintext, which the settings allow only to loopback. */
  private static Credentials tokensOf(GoogleCredentials credentials) {
    return OAuth2CredentialsWithRefresh.newBuilder()
        .setRefreshHandler(credentials::refreshAccessToken)
        .build();
  }

  private Endpoint endpoint(@Nullable Endpoint chosen, String setting, String service) {
    if (chosen != null) {
      return chosen;
    }
    if (session.credentials() instanceof NoCredentials) {
      throw new SettingsException(
          settings.keyPrefix()
              + setting
              + " must be set with credentials=none, because Google's own endpoint needs"
              + " credentials.");
    }
    return new Endpoint(URI.create("https://" + service + ".googleapis.com"));
  }

  /** Cancels calls in progress, without waiting for them. */
  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }
}
