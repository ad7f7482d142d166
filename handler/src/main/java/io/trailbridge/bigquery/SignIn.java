package io.trailbridge.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import io.trailbridge.config.ConnectionSettings;
import io.trailbridge.config.Endpoint;
import io.trailbridge.config.Identity;
import io.trailbridge.config.SettingsException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;

/**
 * Turns an identity into Google's credentials.
 *
 * <p>A parser's complaint about a key can quote the key, so none is repeated or kept as a cause.
 */
final class SignIn {
  private static final List<String> SCOPES =
      List.of("https://www.googleapis.com/auth/cloud-platform");
  private static final int MAX_KEY_FILE_BYTES = 1 << 20;

  private final ConnectionSettings settings;
  private final Network network;

  SignIn(ConnectionSettings settings, Network network) {
    this.settings = settings;
    this.network = network;
  }

  /** The identity's own credentials, before any impersonation. */
  GoogleCredentials credentials(Identity identity) {
    GoogleCredentials credentials;
    if (identity instanceof Identity.KeyFile file) {
      credentials = fromFile(file);
    } else if (identity instanceof Identity.InlineKey key) {
      credentials = fromFields(key);
    } else {
      credentials = applicationDefault();
    }
    if (credentials instanceof ServiceAccountCredentials account) {
      credentials = withTokenEndpoint(account).createWithCustomRetryStrategy(false);
    }
    return credentials.createScoped(SCOPES);
  }

  /** The credentials of the service account to act as, or the same ones if there is none. */
  GoogleCredentials impersonated(GoogleCredentials source) {
    List<String> chain = settings.impersonation();
    if (chain.isEmpty()) {
      return source;
    }
    String target = chain.get(chain.size() - 1);
    ImpersonatedCredentials.Builder builder =
        ImpersonatedCredentials.newBuilder()
            .setSourceCredentials(source)
            .setTargetPrincipal(target)
            .setDelegates(
                chain.stream().limit(chain.size() - 1L).map(SignIn::resourceName).toList())
            .setScopes(SCOPES)
            .setHttpTransportFactory(network);
    Endpoint endpoint = settings.endpoints().impersonation();
    if (endpoint != null) {
      builder.setIamEndpointOverride(
          endpoint + "/v1/" + resourceName(target) + ":generateAccessToken");
    }
    return builder.build();
  }

  private static String resourceName(String account) {
    return "projects/-/serviceAccounts/" + account;
  }

  private GoogleCredentials fromFile(Identity.KeyFile file) {
    String place = file.setting() + " names " + file.path().toAbsolutePath();
    byte[] json;
    try (InputStream in = Files.newInputStream(file.path())) {
      json = in.readNBytes(MAX_KEY_FILE_BYTES);
    } catch (NoSuchFileException e) {
      throw new SettingsException(place + ", which does not exist.");
    } catch (AccessDeniedException e) {
      throw new SettingsException(
          place + ", which the user " + System.getProperty("user.name") + " may not read.");
    } catch (IOException e) {
      throw new SettingsException(place + ", which cannot be read: " + e.getMessage());
    }
    try {
      return ServiceAccountCredentials.fromStream(new ByteArrayInputStream(json), network);
    } catch (IOException | RuntimeException e) {
      throw new SettingsException(
          place
              + ", which is not a service account's JSON key. Download the key again. For other"
              + " kinds of credentials, remove the setting and name the file in"
              + " GOOGLE_APPLICATION_CREDENTIALS.");
    }
  }

  private GoogleCredentials fromFields(Identity.InlineKey key) {
    // A credential store or a web form may have kept the line breaks, escaped them or lost them.
    String body = key.privateKey().reveal().replaceAll("-----[A-Z ]+-----|\\\\n|[\\s\"]", "");
    ServiceAccountCredentials.Builder account =
        ServiceAccountCredentials.newBuilder()
            .setClientEmail(key.clientEmail())
            .setHttpTransportFactory(network);
    Optional.ofNullable(key.clientId()).ifPresent(account::setClientId);
    Optional.ofNullable(key.privateKeyId()).ifPresent(account::setPrivateKeyId);
    try {
      return account
          .setPrivateKeyString(
              "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n")
          .build();
    } catch (IOException | RuntimeException e) {
      throw new SettingsException(
          key.setting()
              + " is not a private key. Copy the whole of private_key from the JSON key file, on"
              + " one line.");
    }
  }

  private GoogleCredentials applicationDefault() {
    try {
      return GoogleCredentials.getApplicationDefault(network);
    } catch (IOException | RuntimeException e) {
      String file = System.getenv("GOOGLE_APPLICATION_CREDENTIALS");
      throw new SettingsException(
          file == null
              ? "No Google credentials were found. Set "
                  + settings.keyPrefix()
                  + "credentialsFile or GOOGLE_APPLICATION_CREDENTIALS, or run on a Google Cloud"
                  + " machine that has a service account."
              : "GOOGLE_APPLICATION_CREDENTIALS names "
                  + file
                  + ", which is missing, unreadable or not a credentials file.");
    }
  }

  private ServiceAccountCredentials withTokenEndpoint(ServiceAccountCredentials account) {
    Endpoint endpoint =
        requireNonNullElse(settings.endpoints().token(), new Endpoint(account.getTokenServerUri()));
    if (endpoint.isExposed()) {
      throw new SettingsException(
          "The key's token_uri, "
              + endpoint
              + ", would send credentials over the network unencrypted. Set "
              + settings.keyPrefix()
              + "tokenUrl to an https address.");
    }
    return account.toBuilder().setTokenServerUri(endpoint.uri()).build();
  }
}
