package imgest.api;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file or folder, on this machine, in a bucket of an S3 service, or on a web server. */
public sealed interface Location {
  static Location of(Path path) {
    return new Local(path);
  }

  /** Reads {@code s3://bucket/key} or an http(s) URL, or else a path. */
  static Location parse(String text) {
    if (OnWeb.isAddress(text)) {
      return new OnWeb(text);
    }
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

  /** A file that an http or https URL names. */
  record OnWeb(String url) implements Location {
    private static final Pattern LOGIN = Pattern.compile("(?<=://)[^/]*@");

    @Internal
    public static boolean isAddress(String text) {
      return text.regionMatches(true, 0, "http://", 0, "http://".length())
          || text.regionMatches(true, 0, "https://", 0, "https://".length());
    }

    /**
     * Returns a URL without its login and query, which may be secret, and any other text as it is.
     */
    @Internal
    public static String shown(String text) {
      return isAddress(text)
          ? LOGIN.matcher(text.replaceFirst("(?s)[?#].*", "?...")).replaceFirst("")
          : text;
    }

    @Override
    public OnWeb resolve(String name) {
      return new OnWeb(url + (url.endsWith("/") ? "" : "/") + name);
    }

    /** Leaves out the login and the query. */
    @Override
    public String toString() {
      return shown(url);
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
