package imgest.cli;

import imgest.ImgestBuilder;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which store a command uses. */
final class StoreOptions {
  @Option(
      names = "--store",
      paramLabel = "STORE",
      description =
          "A folder, doris://user@host:9030/db/table[?http=HOST:PORT], or CATALOG.DB.TABLE."
              + " Default: a store in your data folder.")
  private @Nullable String store;

  @Option(
      names = "--path-map",
      paramLabel = "LOCAL=STORED",
      description =
          "Store the files under LOCAL as if under STORED, and show them back. May be repeated.")
  private List<String> pathMaps = List.of();

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description = "Where runs keep notes that save work.")
  private @Nullable Path stateDir;

  @Mixin private DorisTableOptions doris;
  @Mixin private BucketOptions buckets;

  boolean isNamed() {
    return store != null;
  }

  ImgestBuilder applyTo(ImgestBuilder builder) {
    Optional.ofNullable(store).ifPresent(builder::store);
    Optional.ofNullable(stateDir).ifPresent(builder::stateDir);
    for (String mapping : pathMaps) {
      // Folders such as day=1 are common, so among several "=" the one before a root counts.
      String[] sides =
          mapping.split(
              mapping.indexOf('=') == mapping.lastIndexOf('=')
                  ? "="
                  : "=(?=/|[A-Za-z]\\w*:[/\\\\])",
              -1);
      if (sides.length != 2 || sides[0].isEmpty()) {
        throw new ImgestException(
            ErrorCode.INVALID_ARGUMENT,
            "Cannot use --path-map %s. Write LOCAL=STORED, such as /mnt/photos=/Volumes/photos."
                .formatted(mapping));
      }
      builder.mapPath(Path.of(sides[0]), sides[1]);
    }
    return builder.doris(doris::applyTo).s3(buckets::applyTo);
  }
}
