package imgest.cli;

import imgest.api.DorisOptions;
import imgest.api.DorisOptions.LoadFormat;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that may write to a Doris table. */
final class DorisLoadOptions {
  @Option(
      names = "--overwrite-columns",
      description =
          "Doris and Iceberg: write, move and prune rows even if that loses the values of your own"
              + " columns.")
  private boolean overwriteColumns;

  @Option(
      names = "--buckets",
      paramLabel = "N",
      description = "Doris: the buckets of a new table. Default: 4.")
  private @Nullable Integer buckets;

  @Option(
      names = "--load-format",
      paramLabel = "F",
      description = "Doris: auto, arrow or json. auto takes Arrow where it is known to be safe.")
  private LoadFormat format = LoadFormat.AUTO;

  @Option(
      names = "--load-rows",
      paramLabel = "N",
      description = "Doris: load a batch at this many rows. Default: 10000.")
  private @Nullable Integer rows;

  @Option(
      names = "--load-mb",
      paramLabel = "N",
      description = "Doris: or at this many MiB. Default: 64.")
  private @Nullable Integer megabytes;

  @Option(
      names = "--load-age",
      paramLabel = "SECONDS",
      description =
          "Doris: or at this age. Default: 30. An embedded store commits after 5 at most.")
  private @Nullable Integer age;

  @Option(
      names = "--load-timeout",
      paramLabel = "SECONDS",
      description = "Doris: how long one load may take. Default: 600.")
  private @Nullable Integer timeout;

  @Option(
      names = "--load-header",
      paramLabel = "NAME:VALUE",
      description = "Doris: a further header for each load. May be repeated.")
  private List<String> headers = List.of();

  void applyTo(DorisOptions options) {
    options.overwriteColumns(overwriteColumns).loadFormat(format);
    Optional.ofNullable(buckets).ifPresent(options::buckets);
    Optional.ofNullable(rows).ifPresent(options::loadRows);
    Optional.ofNullable(megabytes).ifPresent(options::loadMegabytes);
    Optional.ofNullable(age).map(Duration::ofSeconds).ifPresent(options::loadAge);
    Optional.ofNullable(timeout).map(Duration::ofSeconds).ifPresent(options::loadTimeout);
    for (String header : headers) {
      String[] sides = header.split("[:=]", 2);
      options.loadHeader(
          sides.length == 2 ? sides[0].strip() : "", sides[sides.length - 1].strip());
    }
  }
}
