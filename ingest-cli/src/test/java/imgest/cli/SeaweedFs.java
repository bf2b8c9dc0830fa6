package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A real S3 server on loopback, started once for all the tests of a process. */
final class SeaweedFs {
  private static final String KEY = "writer";
  private static final String SECRET = "s3cret-key";
  private static final String IDENTITIES =
      """
      {"identities": [
        {"name": "writer", "credentials": [{"accessKey": "writer", "secretKey": "s3cret-key"}], "actions": ["Admin", "Read", "List", "Write"]},
        {"name": "reader", "credentials": [{"accessKey": "reader", "secretKey": "s3cret-key"}], "actions": ["Read", "List"]}]}
      """;

  private static SeaweedFs shared;

  final int port = DorisTestBase.closedPort();
  final S3Client client =
      S3Client.builder()
          .endpointOverride(URI.create("http://127.0.0.1:" + port))
          .region(Region.US_EAST_1)
          .forcePathStyle(true)
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .credentialsProvider(
              StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
          .build();

  private SeaweedFs(File weed) throws Exception {
    Path folder = Files.createTempDirectory("imgest-seaweedfs-");
    List<String> command =
        new ArrayList<>(
            List.of(
                weed.toString(),
                "server",
                "-ip=127.0.0.1",
                "-dir=" + folder,
                "-master.peers=none",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=256",
                "-volume.max=500",
                "-s3",
                "-s3.port=" + port,
                "-s3.port.iceberg=0",
                "-s3.config=" + Files.writeString(folder.resolve("s3.json"), IDENTITIES)));
    for (String name :
        List.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc",
            "s3.port.grpc")) {
      command.add("-" + name + "=" + DorisTestBase.closedPort());
    }
    Path log = folder.resolve("log");
    Process server =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.destroyForcibly().onExit().join();
                  FileUtils.deleteQuietly(folder.toFile());
                }));
    for (boolean up = false; !up; ) {
      assertThat(server.isAlive()).as(Files.readString(log)).isTrue();
      try {
        up = client.listBuckets() != null;
      } catch (SdkException starting) {
        Thread.sleep(100);
      }
    }
  }

  /** Skips the test where it is not installed. */
  static synchronized SeaweedFs get() throws Exception {
    Optional<File> weed = Child.onPath("weed");
    assumeTrue(
        weed.isPresent() || Boolean.getBoolean("imgest.requireS3"),
        "SeaweedFS's weed is not on PATH");
    if (shared == null) {
      shared = new SeaweedFs(weed.orElseThrow());
    }
    return shared;
  }

  /** Makes a bucket with the folder's files under "in/", and lets the test's commands reach it. */
  String bucketOf(Path folder, Map<String, String> environment) throws IOException {
    String bucket = "b-" + UUID.randomUUID();
    client.createBucket(request -> request.bucket(bucket));
    try (Stream<Path> files = Files.walk(folder)) {
      files.filter(Files::isRegularFile).toList().parallelStream()
          .forEach(file -> put(bucket, "in/" + folder.relativize(file), file));
    }
    environment.putAll(
        Map.of(
            "AWS_ACCESS_KEY_ID",
            KEY,
            "AWS_SECRET_ACCESS_KEY",
            SECRET,
            "AWS_EC2_METADATA_DISABLED",
            "true",
            "IMGEST_S3_ENDPOINT",
            "http://127.0.0.1:" + port));
    return bucket;
  }

  void put(String bucket, String key, Path file) {
    client.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromFile(file));
  }

  List<String> keys(String bucket, String prefix) {
    return client
        .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }

  byte[] read(String bucket, String key) {
    return client.getObjectAsBytes(request -> request.bucket(bucket).key(key)).asByteArray();
  }
}
