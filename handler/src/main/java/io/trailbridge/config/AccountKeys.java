package io.trailbridge.config;

import static io.trailbridge.config.Setting.BQ;
import static io.trailbridge.config.Setting.GCS;
import static io.trailbridge.config.Setting.OWN;

import io.trailbridge.config.ConnectionSettings.Account;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings that say who uses Google's services, and in which project. */
final class AccountKeys {
  static final Section SECTION = new Section("Project and credentials");

  private static final Setting<String> PROJECT_ID =
      forEitherService(
          "projectId",
          Syntax.matching(
              "([a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*",
              "must be a project's id, in lower-case letters, digits and dashes"),
          "the credentials' project",
          "Runs the jobs and holds the datasets. The first part of a three-part `TARGET` overrides"
              + " it for that table.");
  private static final Setting<Path> CREDENTIALS_FILE =
      forEitherService(
          "credentialsFile",
          text ->
              Syntax.PATH.parse(
                  Syntax.matching("[^{].*", "must be the path of a key file, not its content")
                      .parse(text)),
          "application default credentials",
          "A service account's JSON key file.");
  private static final Setting<String> CLIENT_EMAIL =
      forEitherService(
          "clientEmail",
          Syntax.TEXT,
          "none",
          "The key file's `client_email`. With `privateKey`, it replaces the file.");
  private static final Setting<Secret> PRIVATE_KEY =
      forEitherService(
          "privateKey", Syntax.SECRET, "none", "The key file's `private_key`, on one line.");
  private static final Setting<String> PRIVATE_KEY_ID =
      forEitherService("privateKeyId", Syntax.TEXT, "none", "The key file's `private_key_id`.");
  private static final Setting<String> CLIENT_ID =
      forEitherService("clientId", Syntax.TEXT, "none", "The key file's `client_id`.");
  static final Setting<List<String>> IMPERSONATE =
      SECTION.declare(
          "impersonateServiceAccount",
          Syntax.LIST.where(
              accounts ->
                  accounts.stream().allMatch(account -> account.matches("[\\w.-]+@[\\w.-]+")),
              "must be a service account's email address, or several with commas"),
          "none",
          "A service account to act as. In a comma-separated chain, each acts as the next.");
  private static final Setting<Boolean> ANONYMOUS =
      SECTION.declare(
          "credentials",
          Syntax.choice(Map.of("auto", false, "none", true)),
          "auto",
          "`none` sends no credentials and reads no key, for an emulator.");

  private AccountKeys() {}

  private static <T> Setting<T> forEitherService(
      String name, Syntax<T> syntax, String byDefault, String meaning) {
    return SECTION.declare(name, syntax, byDefault, meaning, BQ + name, GCS + name);
  }

  static Account forBigQuery(Given given) {
    return account(given, List.of(OWN, BQ, GCS));
  }

  static Account forStorage(Given given) {
    return account(given, List.of(GCS, OWN, BQ));
  }

  private static Account account(Given given, List<String> prefixes) {
    Optional<String> project =
        prefixes.stream().flatMap(prefix -> find(given, prefix, PROJECT_ID).stream()).findFirst();
    Identity identity =
        given.get(ANONYMOUS)
            ? new Identity.Anonymous()
            : prefixes.stream()
                .flatMap(prefix -> identity(given, prefix).stream())
                .findFirst()
                .orElseGet(Identity.ApplicationDefault::new);
    return new Account(identity, project.orElse(null));
  }

  private static Optional<Identity> identity(Given given, String prefix) {
    String fileKey = given.key(prefix + CREDENTIALS_FILE.name());
    String secretKey = given.key(prefix + PRIVATE_KEY.name());
    if (Stream.of(CLIENT_EMAIL, PRIVATE_KEY, PRIVATE_KEY_ID, CLIENT_ID)
        .noneMatch(field -> given.has(prefix + field.name()))) {
      return find(given, prefix, CREDENTIALS_FILE).map(path -> new Identity.KeyFile(fileKey, path));
    }
    if (given.has(fileKey)) {
      given.problem(fileKey + " is set, and so are single fields of a key. Keep one or the other.");
    } else if (!given.has(secretKey) || !given.has(prefix + CLIENT_EMAIL.name())) {
      given.problem(
          secretKey
              + " and "
              + given.key(prefix + CLIENT_EMAIL.name())
              + " must both be set, to stand in for a key file.");
    }
    Optional<String> email = find(given, prefix, CLIENT_EMAIL);
    Optional<Secret> key = find(given, prefix, PRIVATE_KEY);
    if (email.isEmpty() || key.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Identity.InlineKey(
            secretKey,
            find(given, prefix, CLIENT_ID).orElse(null),
            email.get(),
            find(given, prefix, PRIVATE_KEY_ID).orElse(null),
            key.get()));
  }

  private static <T> Optional<T> find(Given given, String prefix, Setting<T> setting) {
    return given.find(prefix + setting.name(), setting.syntax());
  }
}
