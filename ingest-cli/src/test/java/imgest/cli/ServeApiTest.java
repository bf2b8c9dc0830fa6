package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The routes, on every kind of store. */
class ServeApiTest extends EveryStoreTestBase {
  private Path house;

  @BeforeEach
  void fill() throws IOException {
    house = images.resolve("house.png");
    Files.copy(house, images.resolve("outdoors/a+b &c#%20 房.png"));
    ingest().exits(0);
  }

  @Test
  void everyKindOfSearchAgreesWithTheCommand() throws Exception {
    List<String> byText = paths(imgest("search", "一只 cat", "-k", 5, "--json"));
    float[] vector = vector(imgest("embed", "--image", house, "--json").json("vector").get(0));
    byte[] picture = Files.readAllBytes(house);
    try (Served server = new Served(this).ready()) {
      assertThat(
              server.get("/api/search", "text", "一只 cat", "k", 5).json().findValuesAsText("path"))
          .containsExactlyInAnyOrderElementsOf(byText);
      assertThat(vector(server.post("/api/embed", picture).json()))
          .containsExactly(vector, within(1e-5f));
      float[] text = vector(server.post("/api/embed", Map.of("text", "一只 cat")).json());
      assertThat(
              server
                  .post("/api/search", Map.of("vector", text, "k", 5))
                  .json()
                  .findValuesAsText("path"))
          .containsExactlyInAnyOrderElementsOf(byText);

      ByteArrayOutputStream form = new ByteArrayOutputStream();
      form.write(
          "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"h.png\"\r\n\r\n"
              .getBytes(UTF_8));
      form.write(picture);
      form.write(
          "\r\n--b\r\nContent-Disposition: form-data; name=\"k\"\r\n\r\n2\r\n--b--\r\n"
              .getBytes(UTF_8));
      for (Served.Answer answer :
          List.of(
              server.post("/api/search?k=2", picture),
              server.send(
                  server
                      .to("/api/search")
                      .header("Content-Type", "multipart/form-data; boundary=b")
                      .POST(BodyPublishers.ofByteArray(form.toByteArray()))),
              server.get("/api/search", "path", house, "min_score", 0.99999),
              server.get("/api/search", "path", house, "k", 2, "exact", true),
              server.post("/api/search", Map.of("path", house.toString(), "k", 2, "exact", true)),
              server.post("/api/search", Map.of("path", house.toString(), "k", 2)))) {
        assertThat(answer.json().findValuesAsText("path"))
            .containsExactlyInAnyOrder(house.toString(), images + "/outdoors/a+b &c#%20 房.png");
      }
      assertThat(
              server
                  .get("/api/search", "path", house, "folder", images.resolve("outdoors"))
                  .json()
                  .get("hits"))
          .hasSize(5);
    }
  }

  private static List<String> paths(Result result) {
    return result.json("hit").stream().map(hit -> hit.get("path").asText()).toList();
  }

  @Test
  void rowsComeInPagesAndOnlyTheirFilesHaveThumbnails() throws Exception {
    List<String> all = imgest("list").out().lines().toList();
    change("unstored.png");
    try (Served server = new Served(this).ready()) {
      List<String> listed = new ArrayList<>();
      String after = "";
      while (after != null) {
        JsonNode page = server.get("/api/rows", "limit", 5, "values", 3, "after", after).json();
        assertThat(page.findValues("embedding_start"))
            .isNotEmpty()
            .allMatch(start -> start.size() == 3);
        listed.addAll(page.findValuesAsText("path"));
        after = page.get("next").textValue();
      }
      assertThat(listed).isEqualTo(all);

      for (String path : all) {
        byte[] jpeg = server.get("/api/thumbnail", "path", path, "size", 64).response().body();
        BufferedImage thumbnail = ImageIO.read(new ByteArrayInputStream(jpeg));
        assertThat(Math.max(thumbnail.getWidth(), thumbnail.getHeight())).isEqualTo(64);
      }
      byte[] circle =
          server
              .get("/api/thumbnail", "path", images.resolve("red-circle.png"), "size", 64)
              .response()
              .body();
      java.awt.Color centre =
          new java.awt.Color(ImageIO.read(new ByteArrayInputStream(circle)).getRGB(32, 28));
      assertThat(centre.getRed()).isGreaterThan(2 * centre.getBlue());
      for (String path :
          List.of(images + "/unstored.png", images + "/outdoors/../house.png", images.toString())) {
        server.get("/api/thumbnail", "path", path).refuses(404, "no_such_row");
      }
    }
  }

  @Test
  void duplicatesAreKeptUntilARefresh() throws Exception {
    try (Served server = new Served(this).ready()) {
      Callable<JsonNode> groups =
          () -> {
            eventually(() -> server.get("/api/duplicates", "min_score", 0.99999).status() == 200);
            return server.get("/api/duplicates", "min_score", 0.99999).json().get("groups");
          };
      assertThat(groups.call())
          .singleElement()
          .satisfies(
              group -> assertThat(group.get("paths").toString()).contains("house.png", "房.png"));
      Files.copy(images.resolve("red-heart.jpg"), images.resolve("copy.jpg"));
      ingest().exits(0);
      assertThat(groups.call()).hasSize(1);
      server.get("/api/duplicates", "min_score", 0.99999, "refresh", true).json();
      assertThat(groups.call()).hasSize(2);
    }
  }
}
