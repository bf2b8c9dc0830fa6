package imgest.cli.catalog;

import imgest.api.DorisOptions;
import imgest.catalog.Catalog;
import imgest.catalog.Catalogs;
import imgest.catalog.Snapshot;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.EnvironmentDefaults;
import imgest.cli.common.Fields;
import imgest.store.doris.Cluster;
import imgest.store.doris.DorisClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What the catalog commands share. A variable meant for runs must not slip into a catalog. */
abstract class CatalogAction extends BaseCommand implements EnvironmentDefaults.Ignored {
  /** Someone is waiting, and can ask again. */
  private static final int RETRIES = 2;

  Catalogs catalogs() {
    return new Catalogs(invocation().environment());
  }

  DorisClient connect(Catalog catalog) {
    return catalog.connect(
        new DorisOptions().retries(RETRIES), invocation().environment(), listener());
  }

  boolean passesTest(Catalog catalog) {
    try (DorisClient client = connect(catalog)) {
      return catalog.test(client, this::print);
    }
  }

  /** Returns whether it was saved. */
  boolean save(Catalog catalog, boolean untested) {
    if (!untested && !passesTest(catalog)) {
      console()
          .note(
              "Nothing was saved. Correct the settings, or save them as they are with --no-test.");
      return false;
    }
    catalogs().save(catalog);
    print(
        "saved",
        Fields.of("name", catalog.name()),
        "Saved the catalog %1$s; password: %2$s. Use it as --store %1$s.DATABASE.TABLE"
            .formatted(catalog.name(), catalog.password()));
    return true;
  }

  /** Prints the connection, without its password. */
  void print(Catalog catalog, Optional<Snapshot> snapshot) {
    Cluster cluster = catalog.cluster();
    Optional<Instant> synced = snapshot.map(copy -> Instant.ofEpochMilli(copy.syncedAtMs()));
    print(
        "catalog",
        Fields.of(
            "name",
            catalog.name(),
            "query",
            cluster.query(),
            "http",
            cluster.http(),
            "be",
            cluster.backends(),
            "tls",
            cluster.tls(),
            "user",
            cluster.user(),
            "password_source",
            catalog.password().toString(),
            "database",
            catalog.database(),
            "synced_at",
            synced.map(Instant::toString).orElse(null)),
        "%s: %s@%s%s; HTTP %s%s; password: %s%s; %s"
            .formatted(
                catalog.name(),
                cluster.user(),
                String.join(",", cluster.query()),
                cluster.tls() ? " (TLS)" : "",
                String.join(",", cluster.http()),
                cluster.backends().isEmpty() ? "" : "; BE " + String.join(",", cluster.backends()),
                catalog.password(),
                catalog.database().isEmpty() ? "" : "; database " + catalog.database(),
                synced
                    .map(time -> "synced " + age(Duration.between(time, Instant.now())) + " ago")
                    .orElse("never synced")));
  }

  static String age(Duration age) {
    if (age.toMinutes() < 2) {
      return Math.max(0, age.toSeconds()) + " s";
    }
    if (age.toHours() < 2) {
      return age.toMinutes() + " minutes";
    }
    return age.toDays() < 2 ? age.toHours() + " hours" : age.toDays() + " days";
  }
}
