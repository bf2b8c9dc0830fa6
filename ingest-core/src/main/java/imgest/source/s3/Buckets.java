package imgest.source.s3;

import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location.InBucket;
import imgest.api.S3Options;
import imgest.row.Version;
import imgest.source.LocalFiles;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * The buckets of one service. Thread-safe. Every call is retried, and then fails with the bare
 * reason: {@link ErrorCode#SOURCE_LOST} if the service is away, else {@link
 * ErrorCode#SOURCE_UNAVAILABLE}.
 */
public final class Buckets implements AutoCloseable {
  private static final long PART_BYTES = 64 << 20;
  private static final int MAX_PARTS = 10_000;

  private final Clients clients;
  private final S3Client s3;

  /** One page of a listing. The token is null on the last. */
  public record Page(
      Map<InBucket, Version> objects, List<InBucket> folders, @Nullable String next) {}

  public Buckets(S3Options options, Map<String, String> environment) {
    this.clients = new Clients(options, environment);
    this.s3 = clients.create();
  }

  /** Lists all below a folder, or with {@code oneLevel} only its own objects and folders. */
  public Page list(InBucket folder, boolean oneLevel, @Nullable String token) {
    ListObjectsV2Response page =
        call(
            () ->
                s3.listObjectsV2(
                    request ->
                        request
                            .bucket(folder.bucket())
                            .prefix(folder.key())
                            .delimiter(oneLevel ? "/" : null)
                            // XML cannot carry every key. The SDK decodes them again.
                            .encodingType(EncodingType.URL)
                            .continuationToken(token)));
    Map<InBucket, Version> objects = new LinkedHashMap<>();
    page.contents()
        .forEach(
            object ->
                objects.put(
                    new InBucket(folder.bucket(), object.key()),
                    stamp(object.size(), object.lastModified())));
    return new Page(
        objects,
        page.commonPrefixes().stream()
            .map(inner -> new InBucket(folder.bucket(), inner.prefix()))
            .toList(),
        Boolean.TRUE.equals(page.isTruncated())
            ? requireNonNull(page.nextContinuationToken())
            : null);
  }

  /** A header has whole seconds, and some services list milliseconds. */
  private static Version stamp(long size, Instant modified) {
    return new Version(size, modified.truncatedTo(ChronoUnit.SECONDS).toEpochMilli());
  }

  /** Returns nothing if there is no such object. */
  public Optional<Version> stamp(InBucket object) {
    return call(
        () -> {
          try {
            HeadObjectResponse head =
                s3.headObject(request -> request.bucket(object.bucket()).key(object.key()));
            return Optional.of(stamp(head.contentLength(), head.lastModified()));
          } catch (S3Exception e) {
            if (e.statusCode() != 404) {
              throw e;
            }
            return Optional.empty();
          }
        });
  }

  public byte[] read(InBucket object, long maxBytes) {
    return get(object, null, maxBytes).orElseThrow(() -> LocalFiles.tooLarge(maxBytes));
  }

  /** Returns so many bytes of an object, from a place within it on, or fewer where it ends. */
  public byte[] range(InBucket object, long start, int bytes) {
    return get(object, "bytes=" + start + "-" + (start + bytes - 1), bytes).orElse(new byte[0]);
  }

  private Optional<byte[]> get(InBucket object, @Nullable String range, long maxBytes) {
    GetObjectRequest request =
        GetObjectRequest.builder().bucket(object.bucket()).key(object.key()).range(range).build();
    return call(
        () ->
            s3.getObject(
                request,
                (head, body) -> {
                  if (head.contentLength() > maxBytes) {
                    body.abort();
                    return Optional.empty();
                  }
                  try {
                    byte[] bytes = new byte[head.contentLength().intValue()];
                    new DataInputStream(body).readFully(bytes);
                    return Optional.of(bytes);
                  } catch (IOException e) {
                    throw RetryableException.create("the download broke off", e);
                  }
                }));
  }

  /** Checks the right to write there, and leaves nothing behind. */
  public void requireWritable(InBucket object) {
    abort(object, begin(object));
  }

  /** The object appears whole, or not at all. */
  public void upload(Path file, InBucket object) throws IOException {
    long size = Files.size(file);
    long partBytes = Math.max(PART_BYTES, size / MAX_PARTS + 1);
    if (size <= partBytes) {
      call(
          () ->
              s3.putObject(
                  request -> request.bucket(object.bucket()).key(object.key()),
                  RequestBody.fromFile(file)));
      return;
    }
    String id = begin(object);
    try {
      List<CompletedPart> parts = new ArrayList<>();
      for (long start = 0; start < size; start += partBytes) {
        int number = parts.size() + 1;
        RequestBody body = part(file, start, Math.min(partBytes, size - start));
        String tag =
            call(() ->
                    s3.uploadPart(
                        request ->
                            request
                                .bucket(object.bucket())
                                .key(object.key())
                                .uploadId(id)
                                .partNumber(number),
                        body))
                .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      call(
          () ->
              s3.completeMultipartUpload(
                  request ->
                      request
                          .bucket(object.bucket())
                          .key(object.key())
                          .uploadId(id)
                          .multipartUpload(upload -> upload.parts(parts))));
    } catch (ImgestException e) {
      abort(object, id);
      throw e;
    }
  }

  private static RequestBody part(Path file, long start, long length) {
    return RequestBody.fromContentProvider(
        () -> {
          try {
            InputStream rest = Files.newInputStream(file);
            rest.skipNBytes(start);
            return BoundedInputStream.builder().setInputStream(rest).setMaxCount(length).get();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        length,
        "application/octet-stream");
  }

  private String begin(InBucket object) {
    return call(() ->
            s3.createMultipartUpload(request -> request.bucket(object.bucket()).key(object.key())))
        .uploadId();
  }

  private void abort(InBucket object, String id) {
    try {
      s3.abortMultipartUpload(
          request -> request.bucket(object.bucket()).key(object.key()).uploadId(id));
    } catch (SdkException e) {
      // Aborting is a privilege of its own, and an unfinished upload shows in no listing.
      LoggerFactory.getLogger(Buckets.class).debug("Could not abort an upload", e);
    }
  }

  public void delete(InBucket object) {
    call(() -> s3.deleteObject(request -> request.bucket(object.bucket()).key(object.key())));
  }

  private <T> T call(Supplier<T> request) {
    try {
      return request.get();
    } catch (S3Exception e) {
      // The service's own message may quote the signed request.
      String code =
          Optional.ofNullable(e.awsErrorDetails())
              .map(details -> details.errorCode())
              .orElse("HTTP " + e.statusCode());
      boolean away = e.statusCode() >= 500 || e.statusCode() == 429;
      throw new ImgestException(
          away ? ErrorCode.SOURCE_LOST : ErrorCode.SOURCE_UNAVAILABLE,
          service() + " answers " + code);
    } catch (AbortedException e) {
      throw new ImgestException(ErrorCode.INTERRUPTED, "it was interrupted", e);
    } catch (SdkException | UncheckedIOException e) {
      throw new ImgestException(
          ErrorCode.SOURCE_LOST,
          service()
              + " cannot be reached ("
              + ImgestException.reason(ImgestException.rootOf(e))
              + ")",
          e);
    }
  }

  private String service() {
    return clients.endpoint().map(URI::toString).orElse("AWS");
  }

  @Override
  public void close() {
    s3.close();
  }
}
