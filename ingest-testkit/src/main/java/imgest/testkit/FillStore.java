package imgest.testkit;

import imgest.api.Listener;
import imgest.api.MetadataColumn;
import imgest.api.VectorSpace;
import imgest.io.Sha256;
import imgest.model.Models;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.store.WritableStore;
import imgest.store.lucene.LuceneLocation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fills an embedded store for a benchmark, with made-up vectors and no inference. Takes the store,
 * a model, and either a folder whose files get rows or a number of rows.
 */
public final class FillStore {
  /** Real embeddings vary along few directions, and an index of pure noise is unlike theirs. */
  private static final int DIRECTIONS = 24;

  private final Random random = new Random(1);
  private final WritableStore store;
  private final float[][] directions;

  private FillStore(WritableStore store) {
    this.store = store;
    this.directions = new float[DIRECTIONS][store.info().dimension()];
    for (float[] direction : directions) {
      for (int i = 0; i < direction.length; i++) {
        direction[i] = (float) random.nextGaussian();
      }
    }
  }

  public static void main(String[] arguments) throws IOException {
    VectorSpace space = new Models(System.getenv(), Listener.SILENT).resolve(arguments[1]).space();
    try (WritableStore store =
        new LuceneLocation(Path.of(arguments[0])).create(space, space.dimension(), Schema.NONE)) {
      FillStore filler = new FillStore(store);
      if (arguments[2].matches("\\d+")) {
        IntStream.range(0, Integer.parseInt(arguments[2]))
            .parallel()
            .forEach(i -> filler.add("/photos/" + i + ".jpg", new Version(1, 1)));
      } else {
        try (Stream<Path> files = Files.walk(Path.of(arguments[2]).toAbsolutePath())) {
          files.map(Path::toFile).filter(File::isFile).toList().parallelStream()
              .forEach(
                  file ->
                      filler.add(file.getPath(), new Version(file.length(), file.lastModified())));
        }
      }
      store.flush();
    }
  }

  private void add(String path, Version stamp) {
    float[] vector = new float[directions[0].length];
    for (int d = 0; d < DIRECTIONS; d++) {
      float share = (float) (random.nextGaussian() / (1 + d));
      for (int i = 0; i < vector.length; i++) {
        vector[i] += share * directions[d][i];
      }
    }
    Values metadata =
        Values.filler(Schema.STANDARD)
            .with(stamp.columns())
            .with(MetadataColumn.CONTENT_HASH, Sha256.PREFIX + Sha256.hex(path));
    store.replace(path, List.of(new Row(path, Vectors.normalised(vector), metadata)));
  }
}
