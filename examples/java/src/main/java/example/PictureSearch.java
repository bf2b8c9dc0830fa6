package example;

import imgest.Imgest;
import imgest.api.ImgestException;
import imgest.api.RunReport;
import java.nio.file.Path;

/** Ingests a file or folder into a store, and prints the three best hits for a text. */
public final class PictureSearch {
  private PictureSearch() {}

  public static void main(String[] arguments) {
    if (arguments.length != 3) {
      System.err.println("Arguments: PATH STORE TEXT");
      System.exit(2);
    }
    try (Imgest index = Imgest.builder().store(arguments[1]).open()) {
      RunReport report = index.run(Path.of(arguments[0]));
      report.failures().forEach(file -> System.err.println(file.path() + ": " + file.reason()));
      index.search(arguments[2], 3).forEach(hit -> System.out.println(hit.path()));
    } catch (ImgestException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
