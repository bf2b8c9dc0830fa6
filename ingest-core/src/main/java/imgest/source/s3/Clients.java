package imgest.source.s3;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.S3Options;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Makes the client. None of the SDK's default chains is used, since they ask the metadata service.
 */
record Clients(S3Options options, Map<String, String> environment) {
  private static final int ATTEMPTS = 6;
  private static final int CONNECTIONS = 128;

  /** OSS and COS refuse a bucket in the path. */
  private static final Pattern CLOUD =
      Pattern.compile(
          "(?i).*\\.(amazonaws\\.com(\\.cn)?|(bcebos|aliyuncs|myqcloud|myhuaweicloud|volces)\\.com)");

  /** AWS puts words such as "fips" and "dualstack" around the region, so its shape tells it. */
  private static final Pattern REGION_IN_AWS_HOST =
      Pattern.compile("(?i).*[.-]([a-z]{2}(?:-[a-z]+)+-\\d+)(?:\\.vpce)?\\.amazonaws\\..*");

  private static final Pattern REGION_IN_OTHER_HOST =
      Pattern.compile(
          "(?i)(?!.*\\.amazonaws\\.)(?:s3\\.oss-|oss-|s3[.-]|cos\\.|obs\\.)([a-z0-9-]+?)(?:-internal)?\\..*");

  S3Client create() {
    Optional<URI> endpoint = endpoint();
    Optional<String> cloud = endpoint.map(URI::getHost).filter(CLOUD.asMatchPredicate());
    boolean pathStyle =
        switch (options.addressing()) {
          case AUTO -> endpoint.isPresent() && cloud.isEmpty();
          case PATH -> true;
          case VIRTUAL -> false;
        };
    S3ClientBuilder client =
        S3Client.builder()
            .defaultsMode(DefaultsMode.STANDARD)
            .region(Region.of(region(cloud)))
            .credentialsProvider(credentials())
            .forcePathStyle(pathStyle)
            .crossRegionAccessEnabled(endpoint.isEmpty())
            // Other services than AWS refuse its trailing checksums and chunked signatures.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
            .httpClientBuilder(Apache5HttpClient.builder().maxConnections(CONNECTIONS))
            .overrideConfiguration(
                calls ->
                    calls.retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(ATTEMPTS)
                            .circuitBreakerEnabled(false)
                            .build()));
    endpoint.ifPresent(client::endpointOverride);
    return client.build();
  }

  Optional<URI> endpoint() {
    return Optional.ofNullable(options.endpoint())
        .or(() -> variable("AWS_ENDPOINT_URL_S3"))
        .or(() -> variable("AWS_ENDPOINT_URL"))
        .map(Clients::url);
  }

  private static URI url(String typed) {
    String text = typed.strip().replaceFirst("/+$", "");
    if (!text.matches(
        "(?i)(https?://)?([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\\[[0-9a-f:.]+])(:\\d{1,5})?(/[\\w/-]*)?")) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use that S3 endpoint. Write a URL without a login, such as http://minio:9000 or"
              + " https://s3.bj.bcebos.com.");
    }
    return URI.create(text.contains("://") ? text : "https://" + text);
  }

  String region(Optional<String> cloud) {
    return Optional.ofNullable(options.region())
        .or(() -> variable("AWS_REGION"))
        .or(() -> variable("AWS_DEFAULT_REGION"))
        .or(() -> cloud.flatMap(Clients::regionIn))
        .orElse("us-east-1");
  }

  private static Optional<String> regionIn(String host) {
    return Stream.of(REGION_IN_AWS_HOST, REGION_IN_OTHER_HOST)
        .map(pattern -> pattern.matcher(host))
        .filter(Matcher::matches)
        .map(found -> found.group(1))
        .findFirst();
  }

  private AwsCredentialsProvider credentials() {
    return switch (options.login()) {
      case ANONYMOUS -> AnonymousCredentialsProvider.create();
      case ROLE ->
          AwsCredentialsProviderChain.of(
              ContainerCredentialsProvider.builder().build(),
              InstanceProfileCredentialsProvider.create());
      case KEYS -> keys();
    };
  }

  private AwsCredentialsProvider keys() {
    Optional<String> id = variable("AWS_ACCESS_KEY_ID");
    Optional<String> secret = variable("AWS_SECRET_ACCESS_KEY");
    Optional<String> token = variable("AWS_SESSION_TOKEN");
    if (id.isPresent() && secret.isPresent()) {
      return StaticCredentialsProvider.create(
          token.isPresent()
              ? AwsSessionCredentials.create(id.get(), secret.get(), token.get())
              : AwsBasicCredentials.create(id.get(), secret.get()));
    }
    String name = variable("AWS_PROFILE").orElse("default");
    try {
      ProfileCredentialsProvider profile = ProfileCredentialsProvider.create(name);
      profile.resolveCredentials();
      return profile;
    } catch (SdkException | IllegalArgumentException | IllegalStateException e) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot log in to S3: there are no keys in the environment or in the profile %s. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use --s3-login role or anonymous."
              .formatted(name));
    }
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }
}
