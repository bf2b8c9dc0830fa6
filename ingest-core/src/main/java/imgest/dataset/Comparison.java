package imgest.dataset;

import static java.util.Objects.requireNonNullElse;

import imgest.api.Agreement;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.embed.Content;
import imgest.embed.ContentEmbedder;
import imgest.embed.ContentEmbedder.Decoded;
import imgest.model.Encoder;
import imgest.row.Row;
import imgest.row.Vectors;
import imgest.source.FileFilter;
import imgest.source.FileNames;
import imgest.source.Storage;
import imgest.space.StoreModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Embeds the same pixels with the user's settings and with the reference's. */
public record Comparison(StoreModel model, Storage storage, Listener listener) {
  public Agreement run(Path folder, int limit) {
    try (Encoder loaded = model.loadReference()) {
      ContentEmbedder reference = new ContentEmbedder(loaded);
      Encoder tried = model.load(Optional.empty()).encoder();
      ContentEmbedder embedder = new ContentEmbedder(tried);
      List<Decoded> all = decode(folder, limit, embedder);
      Map<String, Double> cosines = new LinkedHashMap<>();
      for (int from = 0; from < all.size(); from += tried.batchSize()) {
        List<Decoded> batch = all.subList(from, Math.min(all.size(), from + tried.batchSize()));
        List<Row> rows = embedder.embed(batch);
        for (int i = 0; i < batch.size(); i++) {
          Row expected = reference.embed(List.of(batch.get(i))).get(0);
          cosines.put(expected.key(), Vectors.cosine(rows.get(i).vector(), expected.vector()));
        }
        listener.progress(cosines.size(), all.size());
      }
      return new Agreement(tried.device(), cosines);
    }
  }

  /** Takes the first files that decode. */
  private List<Decoded> decode(Path folder, int limit, ContentEmbedder embedder) {
    List<Decoded> inputs = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      Iterator<Path> next =
          files
              .filter(file -> FileFilter.hasImageName(file) && Files.isRegularFile(file))
              .iterator();
      while (inputs.size() < limit && next.hasNext()) {
        Path file = next.next();
        try {
          byte[] bytes = storage.read(Location.of(file), new RunOptions().maxFileBytes());
          inputs.add(embedder.decodeFirst(Content.unstored(FileNames.text(file), bytes)));
        } catch (ImgestException e) {
          // A bad file says nothing about the model, and a run will name it.
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "Cannot scan %s: %s. Name a folder of images."
              .formatted(folder, ImgestException.reason(requireNonNullElse(e.getCause(), e))),
          e);
    }
    if (inputs.isEmpty()) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "Found no image under " + folder + ". Name a folder that has some.");
    }
    return inputs;
  }
}
