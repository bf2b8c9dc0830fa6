package imgest.api;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file or folder, on this machine or in a bucket of an S3 service. */
public sealed interface Location {
  static Location of(Path path) {
    return new Local(path);
  }

  /** Reads {@code s3://bucket/key}, or else a path. */
  static Location parse(String text) {
    return InBucket.isAddress(text) ? InBucket.parse(text) : of(Path.of(text));
  }

  /** Returns an entry of this folder. */
  Location resolve(String name);

  /** A path of this machine. */
  record Local(Path path) implements Location {
    @Override
    public Local resolve(String name) {
      return new Local(path.resolve(name));
    }

    @Override
    public String toString() {
      return path.toString();
    }
  }

  /** An object, or the objects whose keys start with this one and a slash. Nothing is escaped. */
  record InBucket(String bucket, String key) implements Location {
    private static final Pattern SCHEME = Pattern.compile("(?is)(s3[an]?|oss|bos|cos|obs)://.*");
    private static final Pattern ADDRESS = Pattern.compile("(?is)s3[an]?://([\\w.-]+)(?:/(.*))?");

    @Internal
    public static boolean isAddress(String text) {
      return SCHEME.matcher(text).matches();
    }

    @Internal
    public static InBucket parse(String text) {
      Matcher parts = ADDRESS.matcher(text);
      if (!parts.matches()) {
        // It may hold keys, so it is not repeated.
        throw new ImgestException(
            ErrorCode.INVALID_ARGUMENT,
            "Cannot use that bucket address. Write s3://BUCKET/PREFIX, also for BOS, OSS and MinIO,"
                + " and name the service with --s3-endpoint.");
      }
      return new InBucket(parts.group(1), requireNonNullElse(parts.group(2), ""));
    }

    /** Returns it as a folder, whose key is empty or ends in a slash. */
    @Internal
    public InBucket asFolder() {
      return key.isEmpty() || key.endsWith("/") ? this : new InBucket(bucket, key + "/");
    }

    @Override
    public InBucket resolve(String name) {
      return new InBucket(bucket, asFolder().key + name);
    }

    @Override
    public String toString() {
      return "s3://" + bucket + "/" + key;
    }
  }
}
