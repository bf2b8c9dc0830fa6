package imgest.cli.catalog;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ImgestException;
import imgest.catalog.Catalog;
import imgest.catalog.PasswordSource;
import imgest.catalog.PasswordSource.Kind;
import imgest.cli.command.Invocation;
import imgest.cli.console.Console;
import imgest.store.doris.Cluster;
import imgest.store.doris.Password;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A catalog's settings. One that is not given keeps its value. */
final class ConnectionOptions {
  @Option(
      names = "--query",
      paramLabel = "HOST[:PORT],...",
      description = "The FEs' MySQL addresses. The port defaults to 9030.")
  private @Nullable String query;

  @Option(
      names = "--http",
      paramLabel = "HOST[:PORT],...",
      description =
          "The FEs' HTTP addresses. Default: the same hosts, port 8030 (8050 with --tls).")
  private @Nullable String http;

  @Option(
      names = "--be",
      paramLabel = "HOST[:PORT],...",
      description = "Load into these BEs, not the one that the FE names.")
  private @Nullable String backends;

  @Option(names = "--tls", negatable = true, description = "Require TLS, and check certificates.")
  private @Nullable Boolean tls;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      description = "The PEM certificates to trust. Default: Java's own.")
  private @Nullable String caFile;

  @Option(names = "--user", paramLabel = "USER", description = "Default: root.")
  private @Nullable String user;

  @Option(
      names = "--password-env",
      paramLabel = "VARIABLE",
      description =
          "Read the password from this variable each time. Default: DORIS_PASSWORD, if it is set"
              + " now.")
  private @Nullable String passwordVariable;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "Read the password from this file each time.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--password-stdin",
      description = "Read the password from standard input now, and save it.")
  private boolean passwordFromInput;

  @Option(
      names = "--database",
      paramLabel = "DB",
      description = "The default database, which CATALOG..TABLE stands for.")
  private @Nullable String database;

  @Option(names = "--no-test", description = "Save without testing the connection.")
  boolean untested;

  Catalog create(String name, Invocation invocation) {
    if (query == null) {
      throw ImgestException.invalid(
          "Cannot add a catalog without an address. Give the FE's with --query HOST:9030.");
    }
    PasswordSource password =
        invocation.environment().getOrDefault(Password.VARIABLE, "").isEmpty()
            ? PasswordSource.NONE
            : new PasswordSource(Kind.VARIABLE, Password.VARIABLE);
    return change(
        new Catalog(name, Cluster.of("root", query, "", "", false), password, ""),
        invocation.console());
  }

  Catalog change(Catalog old, Console console) {
    Cluster was = old.cluster();
    String oldQuery = String.join(",", was.query());
    boolean secure = requireNonNullElse(tls, was.tls());
    // HTTP addresses that only followed the query addresses go on following them.
    boolean followed =
        was.http().equals(Cluster.of(was.user(), oldQuery, "", "", was.tls()).http());
    Cluster cluster =
        Cluster.of(
            requireNonNullElse(user, was.user()),
            requireNonNullElse(query, oldQuery),
            requireNonNullElse(http, followed ? "" : kept(was.http(), was.tls(), secure)),
            requireNonNullElse(backends, kept(was.backends(), was.tls(), secure)),
            secure);
    Path authorities =
        caFile == null
            ? was.caFile()
            : caFile.isEmpty() ? null : Path.of(caFile).toAbsolutePath().normalize();
    return new Catalog(
        old.name(),
        cluster.trusting(authorities),
        password(console).orElse(old.password()),
        requireNonNullElse(database, old.database()));
  }

  /** Switching TLS on or off switches the scheme of the saved addresses too. */
  private static String kept(List<String> urls, boolean wasSecure, boolean secure) {
    String list = String.join(",", urls);
    return wasSecure == secure ? list : list.replaceAll("https?://", "");
  }

  private Optional<PasswordSource> password(Console console) {
    if (Stream.of(passwordVariable != null, passwordFile != null, passwordFromInput)
            .filter(given -> given)
            .count()
        > 1) {
      throw ImgestException.invalid(
          "Cannot take the password in two ways. Give one of --password-env, --password-file and"
              + " --password-stdin.");
    }
    if (passwordVariable != null) {
      if (!passwordVariable.matches("[A-Za-z_]\\w*")) {
        throw ImgestException.invalid(
            "Cannot use that --password-env. Give the variable's name, without a $.");
      }
      return Optional.of(new PasswordSource(Kind.VARIABLE, passwordVariable));
    }
    if (passwordFile != null) {
      return Optional.of(
          new PasswordSource(Kind.FILE, passwordFile.toAbsolutePath().normalize().toString()));
    }
    return passwordFromInput
        ? Optional.of(new PasswordSource(Kind.SAVED, console.readPassword()))
        : Optional.empty();
  }
}
