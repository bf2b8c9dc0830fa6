package imgest.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.Agreement;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.media.picture.ImageDecoder;
import imgest.model.Encoder;
import imgest.model.Model;
import imgest.model.Models;
import imgest.row.Vectors;
import imgest.settings.Configuration;
import imgest.source.FileFilter;
import imgest.source.FileNames;
import imgest.source.LocalFiles;
import imgest.space.ModelSelector;
import imgest.state.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Embeds the same pixels with the user's settings and with the reference's. */
public record Comparison(Configuration settings, StateFolder state) {
  public Agreement run(Path folder, int limit, Model model, Encoder tried) {
    if (Models.isAddress(model.name())) {
      throw ImgestException.invalid(
          "Cannot compare a model behind HTTP: it does not run here. Name a local one with"
              + " --model.");
    }
    // A model is placed on its devices once, so the reference is resolved anew.
    try (ModelSelector second = new ModelSelector(settings, state);
        Encoder reference =
            second.choose(Optional.empty()).load(model.reference(settings.encoder().threads()))) {
      Map<String, Encoder.Input> inputs = decode(folder, limit, tried);
      List<String> paths = List.copyOf(inputs.keySet());
      Map<String, Double> cosines = new LinkedHashMap<>();
      for (int from = 0; from < paths.size(); from += tried.batchSize()) {
        List<String> batch = paths.subList(from, Math.min(paths.size(), from + tried.batchSize()));
        List<float[]> vectors = tried.embed(batch.stream().map(inputs::get).toList());
        for (int i = 0; i < batch.size(); i++) {
          float[] expected =
              reference.embed(List.of(requireNonNull(inputs.get(batch.get(i))))).get(0);
          cosines.put(batch.get(i), Vectors.cosine(vectors.get(i), expected));
        }
        settings.listener().progress(cosines.size(), paths.size());
      }
      return new Agreement(tried.device(), cosines);
    }
  }

  /** Takes the first files that decode. */
  private static Map<String, Encoder.Input> decode(Path folder, int limit, Encoder encoder) {
    Map<String, Encoder.Input> inputs = new LinkedHashMap<>();
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      Iterator<Path> next =
          files
              .filter(file -> FileFilter.hasImageName(file) && Files.isRegularFile(file))
              .iterator();
      while (inputs.size() < limit && next.hasNext()) {
        Path file = next.next();
        try {
          inputs.put(
              FileNames.text(file),
              encoder.prepare(
                  ImageDecoder.decode(
                          LocalFiles.read(file, RunOptions.DEFAULT_MAX_FILE_BYTES),
                          encoder::framing)
                      .pixels()));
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
