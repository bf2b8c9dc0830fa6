package imgest.api;

import org.jspecify.annotations.Nullable;

/** How to reach the service behind {@code s3://}. Setters return this object. */
public final class S3Options {
  private @Nullable String endpoint;
  private @Nullable String region;
  private Addressing addressing = Addressing.AUTO;
  private Login login = Login.KEYS;

  /** Where a request names its bucket. */
  public enum Addressing {
    /** In the host for AWS, BOS, OSS and their like, and otherwise in the path. */
    AUTO,
    PATH,
    VIRTUAL
  }

  /** Where the credentials come from. */
  public enum Login {
    /** {@code AWS_ACCESS_KEY_ID} and its companions, else the profile in {@code ~/.aws}. */
    KEYS,
    /** The role of this container or instance, which asks the cloud's metadata service. */
    ROLE,
    ANONYMOUS
  }

  /** Default: {@code AWS_ENDPOINT_URL_S3} or {@code AWS_ENDPOINT_URL}, else AWS. */
  public S3Options endpoint(@Nullable String value) {
    endpoint = value;
    return this;
  }

  public @Nullable String endpoint() {
    return endpoint;
  }

  /** Default: {@code AWS_REGION}, else the one in the endpoint's name, else us-east-1. */
  public S3Options region(@Nullable String value) {
    region = value;
    return this;
  }

  public @Nullable String region() {
    return region;
  }

  public S3Options addressing(Addressing value) {
    addressing = value;
    return this;
  }

  public Addressing addressing() {
    return addressing;
  }

  public S3Options login(Login value) {
    login = value;
    return this;
  }

  public Login login() {
    return login;
  }
}
