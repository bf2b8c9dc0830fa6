package imgest.testkit;

import imgest.api.DorisOptions;
import imgest.api.Listener;
import imgest.api.VectorSpace;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.store.StoreLocation;
import imgest.store.WritableStore;
import imgest.store.doris.DorisAddress;
import imgest.store.doris.DorisClient;
import imgest.store.doris.DorisLocation;
import imgest.store.doris.Password;
import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * imgest's side of {@code bench/writer.py}: writes rows to a Doris store, and prints the seconds.
 */
public final class WriterBenchmark {
  private static final int WIDTH = 4096;

  private WriterBenchmark() {}

  /** Takes the address of the server that discards loads, the rows a batch, and the batches. */
  public static void main(String[] arguments) throws IOException {
    int batchRows = Integer.parseInt(arguments[1]);
    int batches = Integer.parseInt(arguments[2]);
    Random random = new Random(1);
    List<Row> batch =
        IntStream.range(0, batchRows).mapToObj(number -> row(number, random)).toList();
    Path pending = Files.createTempDirectory("imgest-bench-");
    // The stand-in only describes the table.
    try (DorisStandIn doris = DorisStandIn.start(ServerKind.APACHE)) {
      DorisAddress address =
          DorisAddress.parse(doris.storeUri("root", "bench", "images") + "&be=" + arguments[0]);
      DorisOptions options = new DorisOptions().loadRows(batchRows).loadMegabytes(1024).retries(0);
      DorisClient client =
          new DorisClient(address.cluster(), new Password(""), options, Listener.SILENT);
      try (StoreLocation location = new DorisLocation(address, client, pending);
          WritableStore store =
              location.create(
                  new VectorSpace("random", "none", "none", "", WIDTH), WIDTH, Schema.NONE)) {
        TestRows.put(store, batch);
        long start = System.nanoTime();
        for (int i = 0; i < batches; i++) {
          TestRows.put(store, batch);
        }
        store.flush();
        System.out.println((System.nanoTime() - start) / 1e9);
      }
    }
    Files.delete(pending);
  }

  private static Row row(int number, Random random) {
    float[] vector = new float[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return new Row(
        "/volume/photos/" + number + ".jpg",
        Vectors.normalised(vector),
        Values.filler(Schema.STANDARD));
  }
}
