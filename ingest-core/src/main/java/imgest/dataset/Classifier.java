package imgest.dataset;

import imgest.api.Cursor;
import imgest.api.ImgestException;
import imgest.api.Label;
import imgest.api.Query;
import imgest.api.StoredImage;
import imgest.io.Parallel;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Vectors;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Gives stored rows their best labels, by the cosines of their vectors with those of the labels'
 * prompts.
 */
public final class Classifier {
  /** Stands for the label in a prompt's template. */
  public static final String GAP = "{}";

  /** So many rows' scores stay in the cache while the labels pass by once. */
  private static final int BLOCK = 32;

  private static final int BLOCKS_A_THREAD = 16;

  private final List<String> labels;

  /**
   * Each dimension's value in every label. The compiler vectorises a sum over labels, and none over
   * dimensions.
   */
  private final float[][] byDimension;

  /** Takes a unit vector for each label. */
  public Classifier(List<String> labels, List<float[]> vectors) {
    this.labels = labels;
    int used = vectors.get(0).length;
    // The zeros that pad a vector add nothing.
    while (used > 1 && isZeroIn(vectors, used - 1)) {
      used--;
    }
    this.byDimension = new float[(used + 3) / 4 * 4][labels.size()];
    for (int label = 0; label < labels.size(); label++) {
      for (int dimension = 0; dimension < used; dimension++) {
        byDimension[dimension][label] = vectors.get(label)[dimension];
      }
    }
  }

  private static boolean isZeroIn(List<float[]> vectors, int dimension) {
    return vectors.stream().allMatch(vector -> vector[dimension] == 0);
  }

  /** Returns the prompt of each label. */
  public static List<Query> prompts(List<String> labels, String template, int k) {
    if (!template.contains(GAP)) {
      throw ImgestException.invalid(
          "Cannot use that template: it has no {} for the label. Write one such as 'a photo of a"
              + " {}.'");
    }
    if (labels.size() < 2 || k < 1) {
      throw ImgestException.invalid(
          "Cannot choose %s of %s labels. Give at least two labels, one a line, and ask for one or"
              + " more.",
          k, labels.size());
    }
    return labels.stream().map(label -> Query.of(template.replace(GAP, label))).toList();
  }

  /** Reads the rows once, and hands on the k best labels of each, in the order of the rows. */
  public void run(RowReader store, StoredRows view, int k, int threads, Consumer<Label> receiver) {
    try (Cursor<Row> rows = store.scan(KeyRange.ALL, RowReader.Detail.VECTOR)) {
      ItemRows.inBatches(
          rows,
          BLOCK * BLOCKS_A_THREAD * threads,
          items -> {
            List<Row> batch =
                items.values().stream()
                    .flatMap(item -> ItemRows.distinct(item).stream())
                    .filter(row -> Vectors.defect(row.vector(), row.vector().length).isEmpty())
                    .toList();
            Parallel.map(threads, Parallel.batches(batch, BLOCK), block -> best(block, view, k))
                .forEach(found -> found.forEach(receiver));
          });
    }
  }

  private List<Label> best(List<Row> block, StoredRows view, int k) {
    float[][] vectors =
        block.stream()
            .map(row -> Arrays.copyOf(Vectors.normalised(row.vector()), byDimension.length))
            .toArray(float[][]::new);
    float[][] scores = new float[vectors.length][labels.size()];
    for (int dimension = 0; dimension < byDimension.length; dimension += 4) {
      for (int row = 0; row < vectors.length; row++) {
        addFour(scores[row], vectors[row], dimension);
      }
    }
    List<Label> best = new ArrayList<>();
    for (int row = 0; row < vectors.length; row++) {
      StoredImage image = view.image(block.get(row));
      for (int rank = 1; rank <= Math.min(k, labels.size()); rank++) {
        int top = 0;
        for (int label = 1; label < labels.size(); label++) {
          top = scores[row][label] > scores[row][top] ? label : top;
        }
        best.add(new Label(image, rank, labels.get(top), scores[row][top]));
        scores[row][top] = Float.NEGATIVE_INFINITY;
      }
    }
    return best;
  }

  private void addFour(float[] sums, float[] vector, int from) {
    float[] first = byDimension[from];
    float[] second = byDimension[from + 1];
    float[] third = byDimension[from + 2];
    float[] fourth = byDimension[from + 3];
    float a = vector[from];
    float b = vector[from + 1];
    float c = vector[from + 2];
    float d = vector[from + 3];
    for (int label = 0; label < sums.length; label++) {
      sums[label] += a * first[label] + b * second[label] + c * third[label] + d * fourth[label];
    }
  }
}
