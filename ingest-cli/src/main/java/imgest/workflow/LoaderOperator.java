package imgest.workflow;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.row.Item;
import imgest.source.FileFilter;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.source.Roots;
import imgest.source.Source;
import imgest.source.Storage;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists the images of a folder, with their sizes and times. */
final class LoaderOperator implements Operator {
  static final String NAME = "file_metadata_loader";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Parameter> parameters() {
    return List.of(
        Parameter.required("data_path"),
        Parameter.checked("include", FileFilter::requireGlob),
        Parameter.checked("exclude", FileFilter::requireGlob));
  }

  @Override
  public Optional<String> follows() {
    return Optional.empty();
  }

  @Override
  public Result run(
      StepArguments arguments, @Nullable Manifest input, Path output, WorkflowHost host) {
    RunOptions options = new RunOptions();
    arguments.text("include").ifPresent(options::include);
    arguments.text("exclude").ifPresent(options::exclude);
    Location root = arguments.location("data_path", host);
    Map<String, Object> head = new LinkedHashMap<>(arguments.values());
    head.put("data_path", Locations.text(root));
    AtomicLong files = new AtomicLong();
    try (Storage storage = host.builder().storage()) {
      Source source = Roots.of(List.of(root), options, PathMap.NONE, storage).existing();
      Manifest.write(output, NAME, head, lines -> files.set(list(source, lines)));
    }
    return new Result(
        Map.of("files", files.get()),
        "found %s images under %s".formatted(files.get(), Locations.text(root)));
  }

  private static long list(Source source, Consumer<Map<String, ?>> lines) {
    AtomicLong files = new AtomicLong();
    try {
      source.scan(
          new Source.Visitor() {
            @Override
            public void item(Item file) {
              Map<String, Object> line = new LinkedHashMap<>();
              line.put("path", file.key());
              line.put("file_size", file.version().size());
              line.put("file_mtime_ms", file.version().modifiedMillis());
              lines.accept(line);
              files.incrementAndGet();
            }

            @Override
            public void unreadable(String path, String reason) {
              throw new ImgestException(
                  ErrorCode.SOURCE_UNAVAILABLE,
                  "Cannot list %s: %s. Fix its permissions or its volume, or leave it out with the parameter exclude."
                      .formatted(path, reason));
            }
          });
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "The listing was interrupted.", e);
    }
    return files.get();
  }
}
