package imgest.model;

import imgest.api.Engine;
import imgest.api.Precision;
import imgest.model.arch.TextTower;
import imgest.model.engine.EagerEngine;
import imgest.model.engine.OnnxRunner;
import imgest.model.engine.Processor;
import imgest.model.engine.Runner;
import imgest.model.engine.onednn.OneDnnRunner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** A checkpoint's tokenizer and text tower, loaded on the CPU, where a text is answered soonest. */
final class TextHalf implements AutoCloseable {
  private static final String NAME = "text";

  /** More texts at once are no faster, and each would wait longer. */
  static final int BATCH_SIZE = 4;

  private final Checkpoint checkpoint;
  private final TextTower tower;
  private final int threads;
  private final CompletableFuture<Tokenizer> tokenizer;
  private final Route route;
  private final Runner runner;

  TextHalf(
      Checkpoint checkpoint, int context, Supplier<TextTower> reader, Routes routes, int threads) {
    this.checkpoint = checkpoint;
    this.threads = threads;
    // Reading the vocabulary takes longer than all the rest, so it starts first.
    this.tokenizer = CompletableFuture.supplyAsync(() -> checkpoint.tokenizer(context));
    try {
      this.tower = reader.get();
      FirstUseCheck check =
          checkpoint.firstUseCheck(routes, tower, NAME, "texts", this::embedSamples);
      this.route = routes.forTexts(checkpoint.gate().texts(), check);
      this.runner = load(route);
    } catch (RuntimeException e) {
      closeTokenizer();
      throw e;
    }
    try {
      tokenizer();
    } catch (RuntimeException e) {
      runner.close();
      throw e;
    }
  }

  List<float[]> embed(List<String> texts) {
    return embed(route, runner, texts);
  }

  /** Runs texts of equal length together. */
  private List<float[]> embed(Route chosen, Runner loaded, List<String> texts) {
    // An ONNX graph that takes texts of any length takes one at a time.
    boolean alone = chosen.engine() == Engine.ONNX && !tower.hasFixedLength();
    List<float[]> inputs = new ArrayList<>();
    Map<Integer, List<Integer>> batches = new LinkedHashMap<>();
    for (int i = 0; i < texts.size(); i++) {
      inputs.add(tower.embedTokens(tokenizer().encode(texts.get(i))));
      batches.computeIfAbsent(alone ? i : inputs.get(i).length, key -> new ArrayList<>()).add(i);
    }
    float[][] vectors = new float[texts.size()][];
    for (List<Integer> batch : batches.values()) {
      List<float[]> items = batch.stream().map(inputs::get).toList();
      float[] output = loaded.run(items, items.get(0).length / tower.width(), tower.width());
      List<float[]> rows = UnitRows.of(output, items.size());
      for (int i = 0; i < batch.size(); i++) {
        vectors[batch.get(i)] = rows.get(i);
      }
    }
    return Arrays.asList(vectors);
  }

  private List<float[]> embedSamples(Route tried) {
    try (Runner loaded = load(tried)) {
      List<float[]> vectors = new ArrayList<>();
      // The batches grow, so that the check also covers the sizes that queries will come in.
      for (int from = 0, size = 1; from < Samples.TEXTS.size(); from += size++) {
        int to = Math.min(Samples.TEXTS.size(), from + size);
        vectors.addAll(embed(tried, loaded, Samples.TEXTS.subList(from, to)));
      }
      return vectors;
    }
  }

  private Runner load(Route chosen) {
    Precision precision = chosen.precision();
    return switch (chosen.engine()) {
      case ONEDNN -> OneDnnRunner.of(checkpoint.compiled(), NAME, tower, precision);
      case ONNX -> OnnxRunner.forText(checkpoint.compiled(), NAME, tower, precision, threads);
      case PYTORCH, AUTO -> EagerEngine.runnerOf(tower, Processor.CPU, precision);
    };
  }

  private Tokenizer tokenizer() {
    try {
      return tokenizer.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void closeTokenizer() {
    tokenizer.thenAccept(Tokenizer::close).exceptionally(neverOpened -> null).join();
  }

  @Override
  public void close() {
    closeTokenizer();
    runner.close();
  }
}
