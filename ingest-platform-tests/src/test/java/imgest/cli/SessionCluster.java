package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.cli.platform.PlatformLibraries;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Flink session cluster in a process of its own, which has neither imgest nor the connector. */
final class SessionCluster implements AutoCloseable {
  private static final String PROGRAM =
      """
      import org.apache.flink.runtime.minicluster.*;

      class Cluster {
        public static void main(String[] arguments) throws Exception {
          var settings = org.apache.flink.configuration.Configuration.fromMap(java.util.Map.of(
              "rest.bind-address", "127.0.0.1", "rest.address", "127.0.0.1", "rest.bind-port", "0", "jobmanager.bind-host", "127.0.0.1",
              "taskmanager.bind-host", "127.0.0.1", "metrics.fetcher.update-interval", "100"));
          var cluster = new MiniCluster(new MiniClusterConfiguration.Builder().setConfiguration(settings).setNumSlotsPerTaskManager(2).build());
          cluster.start();
          System.out.println(cluster.getRestAddress().get().getPort());
          System.in.read();
          cluster.close();
          System.exit(0);
        }
      }
      """;

  final String address;

  private final Process process;

  SessionCluster(CliTestBase test) throws IOException {
    Path folder = Files.createDirectory(test.home.resolve("cluster"));
    ProcessBuilder command =
        new PlatformLibraries(PlatformTestBase.FLINK, test.environment)
            .java(
                List.of("jars"),
                Files.writeString(folder.resolve("Cluster.java"), PROGRAM).toString(),
                List.of());
    command.command().removeIf(word -> word.startsWith("-Dimgest."));
    command.command().add(1, "-Djava.io.tmpdir=" + folder);
    command.environment().remove("IMGEST_MODEL");
    process =
        command
            .redirectInput(ProcessBuilder.Redirect.PIPE)
            .redirectOutput(ProcessBuilder.Redirect.PIPE)
            .redirectError(folder.resolve("log").toFile())
            .start();
    String port = process.inputReader().readLine();
    assertThat(port).as(Files.readString(folder.resolve("log"))).isNotNull();
    address = "127.0.0.1:" + port;
  }

  JsonNode get(String route) throws IOException {
    try (InputStream in = URI.create("http://" + address + route).toURL().openStream()) {
      return new ObjectMapper().readTree(in);
    }
  }

  /** Returns the sum of a counter over the running job's tasks, as far as Flink has fetched it. */
  long metric(String name) throws IOException {
    long sum = 0;
    for (JsonNode job : get("/jobs").get("jobs")) {
      if (job.get("status").asText().equals("RUNNING")) {
        String route = "/jobs/" + job.get("id").asText();
        route += "/vertices/" + get(route).at("/vertices/0/id").asText() + "/metrics";
        for (String id : get(route).findValuesAsText("id")) {
          if (id.endsWith("." + name)) {
            sum += get(route + "?get=" + URLEncoder.encode(id, UTF_8)).at("/0/value").asLong();
          }
        }
      }
    }
    return sum;
  }

  @Override
  public void close() throws Exception {
    process.getOutputStream().close();
    process.waitFor();
  }
}
