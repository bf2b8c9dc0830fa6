package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import imgest.api.ModelApi;
import imgest.row.Vectors;
import imgest.testkit.doris.sql.Result;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Models behind HTTP. */
@Timeout(120)
class EndpointTest extends CliTestBase {
  private EmbeddingServer server;
  private String model;

  private void start(ModelApi api) throws IOException {
    server = new EmbeddingServer(api);
    model = server.url() + (api == ModelApi.JINA ? "/embeddings#jina-clip-v2" : "");
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.close();
    }
  }

  private Result send(Object... options) {
    return run(Stream.concat(Stream.of("--model", model), Stream.of(options)).toArray());
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "AUTO")
  void eachShapeIsFoundAndFillsAStore(ModelApi api) throws IOException {
    start(api);
    // Whole tokens, so that no shape resizes it; noise, so that any loss shows.
    BufferedImage noise = new BufferedImage(96, 64, BufferedImage.TYPE_INT_RGB);
    noise.setRGB(0, 0, 96, 64, new Random(1).ints(96 * 64).toArray(), 0, 96);
    ImageIO.write(noise, "png", images.resolve("noise.png").toFile());

    Result first = send().exits(0).counts("scanned=13 embedded=13").says("its server (" + api);

    assertThat(first.err()).doesNotContain("Warning");
    assertThat(rows().get(images.resolve("noise.png").toString()))
        .containsExactly(Vectors.normalised(EmbeddingServer.vectorOf(noise)), within(1e-6f));
    assertThat(
            vector(
                imgest("embed", "猫猫猫", "--model", model, "--json").exits(0).json("vector").get(0))[
                3])
        .isEqualTo(1);
    assertThat(
            imgest("search", "--image", images.resolve("noise.png"), "--model", model)
                .exits(0)
                .out())
        .startsWith("1.0000\t" + images.resolve("noise.png"));
  }

  @ParameterizedTest
  @CsvSource({"openai/clip-vit-base-patch32, Cat", "google/siglip2-base-patch16-224, cat"})
  void vllmIsAskedToTokenizeATextAsInTraining(String name, String sent) throws IOException {
    start(ModelApi.VLLM_CLIP);
    server.models = List.of(name);

    Result result = imgest("embed", "Cat", "--model", model, "--json").exits(0);

    assertThat(vector(result.json("vector").get(0))[3]).isEqualTo(1);
    assertThat(result.err()).isEmpty();
    assertThat(server.requests.get(server.requests.size() - 1).findValuesAsText("text"))
        .containsExactly(sent);
  }

  @ParameterizedTest
  @CsvSource({"VLLM_CLIP, Upgrade vLLM", "INFINITY, Serve it with vLLM"})
  void aServerThatDoesNotPadSiglipGetsAWarning(ModelApi api, String remedy) throws IOException {
    start(api);
    server.models = List.of("google/siglip-base-patch16-224");
    server.knowsPadding = false;

    send().exits(0).counts("scanned=12 embedded=12").says("Warning", "does not pad", remedy);
    imgest("search", "cat", "--model", model).exits(0).says("rank badly");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "AUTO")
  void textsThatDoNotFindTheirPicturesGetAWarning(ModelApi api) throws IOException {
    start(api);
    server.onText = text -> "red";

    imgest("embed", "cat", "--model", model).exits(0).says("Warning", "do not match");
  }

  @Test
  void aModelForPicturesAloneGetsNoWarning() throws IOException {
    start(ModelApi.JINA);
    server.onText =
        text -> {
          throw new IllegalArgumentException("no text tower");
        };

    assertThat(send().exits(0).err()).doesNotContain("Warning");
    imgest("search", "cat", "--model", model).exits(1).says("no text tower");
  }

  @Test
  void theInstructionTheCapAndTheCutReachQwen() throws IOException {
    start(ModelApi.VLLM);

    send("--instruction", "Find cats", "--max-image-tokens", 6, "--dim", 64).exits(0);

    assertThat(server.requests)
        .filteredOn(request -> request.findValue("image_url") != null)
        .hasSize(14)
        .allMatch(
            request -> request.at("/messages/0/content/0/text").asText().equals("Find cats."));
    assertThat(server.pictures.subList(2, 14))
        .allMatch(
            picture ->
                picture.getWidth() % 32 == 0
                    && picture.getWidth() * picture.getHeight() <= 6 * 32 * 32);
    assertThat(rows().values()).allMatch(vector -> vector.length == 64);
    imgest("search", "cat", "--model", model, "--query-instruction", "Find dogs").exits(0);
    assertThat(server.requests.get(server.requests.size() - 1).toString()).contains("Find dogs.");
  }

  @Test
  void aStoredAddressIsNotContactedUnlessItIsNamed() throws IOException {
    start(ModelApi.VLLM);
    send().exits(0);
    int before = server.arrivals.size();
    change("new.png");

    imgest("search", "cat").exits(2).says("--model '" + model + "'");
    run().exits(2).says("only hosts that you name");

    assertThat(server.arrivals).hasSize(before);
  }

  @Test
  void aServerIsKnownByItsVectorAndNotItsAddress() throws IOException {
    start(ModelApi.VLLM);
    send().exits(0);
    server.close();
    start(ModelApi.VLLM);

    server.onReply = data -> ((ArrayNode) data.get(0).get("embedding")).set(0, 20f);
    imgest("search", "--image", images.resolve("house.png"), "--model", model).exits(0);

    server.onReply =
        data ->
            ((ArrayNode) data.get(0).get("embedding")).insert(0, 1f).remove(EmbeddingServer.WIDTH);
    imgest("search", "cat", "--model", model).exits(1).says("holds vectors of");
  }

  @Test
  void requestsRunAtOnce() throws IOException {
    start(ModelApi.VLLM);
    CountDownLatch four = new CountDownLatch(4);
    server.onPicture =
        picture -> {
          if (server.pictures.size() >= 2) {
            four.countDown();
            assertThatCode(four::await).doesNotThrowAnyException();
          }
        };

    send("--requests", 4).exits(0).counts("scanned=12 embedded=12");
  }

  @Test
  void aBusyServerIsLeftAloneAsLongAsItAsks() throws IOException {
    start(ModelApi.INFINITY);
    server.retryAfter = "2";
    server.statuses.add(429);

    send().exits(0).counts("scanned=12 embedded=12");

    assertThat(Duration.ofNanos(server.arrivals.get(1) - server.arrivals.get(0)))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    server.retryAfter = "Fri, 01 Jan 2100 00:00:00 GMT";
    server.statuses.add(503);
    send("--reembed").exits(1).says("HTTP 503", "asks for a wait of", "later");
  }

  @ParameterizedTest
  @EnumSource(names = {"VLLM", "INFINITY"})
  void aRejectedPictureFailsAlone(ModelApi api) throws IOException {
    start(api);
    change("small.png");
    server.onPicture =
        picture -> {
          if (picture.getWidth() <= 64) {
            throw new IllegalArgumentException("too small: " + "A".repeat(5000));
          }
        };

    Result result =
        send("--requests", 1)
            .exits(3)
            .counts("scanned=13 embedded=12 failed=1")
            .says("small.png: the server rejects it", "too small");

    assertThat(result.err()).doesNotContain("AAAA");
    server.onPicture = picture -> {};
    send().exits(0).counts("scanned=13 embedded=1 unchanged=12");
  }

  @Test
  void aServerThatTurnsAgainstEveryPictureBlamesNoFile() throws IOException {
    start(ModelApi.VLLM);
    server.onPicture =
        picture -> {
          if (server.pictures.size() >= 5) {
            throw new IllegalArgumentException("broken");
          }
        };
    send("--requests", 1).exits(1).says("a test picture that it took before", "broken");

    server.onPicture = picture -> {};
    send().exits(0).counts("scanned=12 embedded=9 unchanged=3");
  }

  @Test
  void unsoundRepliesAreNeverStored() throws IOException {
    start(ModelApi.INFINITY);

    server.onReply = data -> ((ObjectNode) data.get(0)).putArray("embedding").add(1).add(2);
    send().exits(1).says("get the same vector");
    server.onReply = data -> ((ArrayNode) data.get(0).get("embedding")).setNull(3);
    send().exits(1).says("NaN");
    server.onReply = data -> data.add(data.get(0));
    send().exits(1).says("one numbered list of numbers for each");
    server.onReply = data -> ((ObjectNode) data.get(0)).put("embedding", "AACAPw==");
    send().exits(1).says("list of numbers");
    server.onReply =
        data -> ((ArrayNode) data.get(0).get("embedding")).addRawValue(new RawValue("NaN"));
    send().exits(1).says("NaN");
    imgest("status").exits(1).says("no store");

    server.pictures.clear();
    server.onReply =
        data -> {
          if (server.pictures.size() > 2) {
            ((ArrayNode) data.get(0).get("embedding")).add(1);
          }
        };
    send().exits(1).says("76 values, after 75");
    assertThat(imgest("list").out()).isEmpty();
  }

  @Test
  void theKeyComesFromTheEnvironmentAndIsNeverShown() throws IOException {
    start(ModelApi.VLLM);
    server.key = "right-key";

    send().exits(1).says("HTTP 401", "Put its key in IMGEST_MODEL_KEY");
    environment.put("IMGEST_MODEL_KEY", "wrong-s3cret");
    assertThat(send().exits(1).says("Check the key").err()).doesNotContain("s3cret");
    assertThat(run("--model", model.replace("//", "//me:s3cret@")).exits(2).err())
        .doesNotContain("s3cret");
    environment.put("IMGEST_MODEL_KEY", "right-key\n");
    send().exits(0);
  }

  @Test
  void aWrongAddressOrNameIsExplained() throws IOException {
    start(ModelApi.VLLM);
    server.models = List.of("one", "two");

    send().exits(1).says("it serves one, two", "/v1#NAME");
    run("--model", model + "#three").exits(1).says("it serves one, two");
    run("--model", model.replace("/v1", "")).exits(1).says("HTTP 404", "ends in /v1");
    run("--model", model + "#two", "--model-api", "jina")
        .exits(1)
        .says("shape of jina", "HTTP 400");
    run("--model", model + "#two", "--dim", 64).exits(2).says("not trained to be cut");
    run("--model", "http://127.0.0.1:" + DorisTestBase.closedPort() + "/v1")
        .exits(1)
        .says("the server is up");
    run("--model", model + "#two", "--model-api", "VLLM").exits(0);
  }
}
