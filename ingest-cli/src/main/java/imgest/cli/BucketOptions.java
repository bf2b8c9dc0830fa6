package imgest.cli;

import imgest.api.S3Options;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to reach {@code s3://} addresses. */
final class BucketOptions {
  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      description = "S3: the service, for BOS, OSS or MinIO. Default: AWS_ENDPOINT_URL, else AWS.")
  private @Nullable String endpoint;

  @Option(
      names = "--s3-region",
      paramLabel = "NAME",
      description = "S3: Default: AWS_REGION, else the endpoint's.")
  private @Nullable String region;

  @Option(
      names = "--s3-addressing",
      paramLabel = "STYLE",
      description = "S3: auto, path or virtual.")
  private S3Options.Addressing addressing = S3Options.Addressing.AUTO;

  @Option(
      names = "--s3-login",
      paramLabel = "KIND",
      description = "S3: keys (AWS_ACCESS_KEY_ID or ~/.aws), role, or anonymous. Default: keys.")
  private S3Options.Login login = S3Options.Login.KEYS;

  void applyTo(S3Options options) {
    options.endpoint(endpoint).region(region).addressing(addressing).login(login);
  }
}
