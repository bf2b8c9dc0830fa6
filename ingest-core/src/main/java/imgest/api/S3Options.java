package imgest.api;

import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import org.jspecify.annotations.Nullable;

/** How to reach the service behind {@code s3://}. Setters return this object. */
public final class S3Options {
  private Settings settings;

  public S3Options() {
    this(Settings.NONE);
  }

  @Internal
  public S3Options(Settings settings) {
    this.settings = settings;
  }

  @Internal
  public Settings settings() {
    return settings;
  }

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
    return set(Setting.S3_ENDPOINT, value);
  }

  public @Nullable String endpoint() {
    return settings.find(Setting.S3_ENDPOINT).orElse(null);
  }

  /** Default: {@code AWS_REGION}, else the one in the endpoint's name, else us-east-1. */
  public S3Options region(@Nullable String value) {
    return set(Setting.S3_REGION, value);
  }

  public @Nullable String region() {
    return settings.find(Setting.S3_REGION).orElse(null);
  }

  public S3Options addressing(Addressing value) {
    return set(Setting.S3_ADDRESSING, value);
  }

  public Addressing addressing() {
    return settings.get(Setting.S3_ADDRESSING);
  }

  public S3Options login(Login value) {
    return set(Setting.S3_LOGIN, value);
  }

  public Login login() {
    return settings.get(Setting.S3_LOGIN);
  }

  private <T> S3Options set(Setting<T> setting, @Nullable T value) {
    settings = settings.with(setting, value);
    return this;
  }
}
