package imgest.workflow;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.row.Item;
import imgest.run.Ingester;
import imgest.source.FileFilter;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.source.Roots;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.source.table.TableFiles;
import imgest.source.table.TableSource;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the files of a folder, with their sizes and times, or checks a table. */
final class LoaderOperator implements Operator {
  static final String NAME = "file_metadata_loader";

  /** What it takes beside its folder, which its manifest hands on to the ingest. */
  static final List<Setting<?>> SETTINGS =
      List.of(
          Setting.MEDIA,
          Setting.LIBREOFFICE,
          Setting.IMAGE_COLUMN,
          Setting.ID_COLUMN,
          Setting.COLUMNS,
          Setting.ENCODING);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Parameter> parameters() {
    Stream<Parameter> files =
        Stream.of(
            Parameter.required("data_path"),
            Parameter.checked("include", FileFilter::requireGlob),
            Parameter.checked("exclude", FileFilter::requireGlob));
    return Stream.concat(files, SETTINGS.stream().map(Parameter::of)).toList();
  }

  @Override
  public Optional<String> follows() {
    return Optional.empty();
  }

  @Override
  public Result run(
      StepArguments arguments, @Nullable Manifest input, Path output, WorkflowHost host) {
    RunOptions options =
        new RunOptions(
            Settings.NONE.completed(
                SETTINGS, setting -> arguments.text(setting.field()).orElse("")));
    arguments.text("include").ifPresent(options::include);
    arguments.text("exclude").ifPresent(options::exclude);
    Location root = arguments.location("data_path", host);
    Map<String, Object> head = new LinkedHashMap<>(arguments.values());
    head.put("data_path", Locations.text(root));
    if (root instanceof Location.OnWeb) {
      throw ImgestException.invalid(
          "Cannot use a URL as data_path. Name a folder, an archive, or a table of URLs.");
    }
    Ingester.requireUsable(List.of(root), options);
    AtomicLong files = new AtomicLong();
    try (Storage storage = host.builder().storage()) {
      if (TableFiles.areTables(List.of(root), options)) {
        List<String> parts = checkTable(root, options, storage);
        Manifest.write(
            output, NAME, head, lines -> parts.forEach(part -> lines.accept(Map.of("path", part))));
        return new Result(
            Map.of("files", parts.size()),
            "found a table of %s files at %s".formatted(parts.size(), Locations.text(root)));
      }
      Source source = Roots.of(List.of(root), options, PathMap.NONE, storage).existing();
      Manifest.write(output, NAME, head, lines -> files.set(list(source, lines)));
    }
    return new Result(
        Map.of("files", files.get()),
        "found %s %s under %s"
            .formatted(
                files.get(),
                options.settings().find(Setting.MEDIA).isPresent() ? "files" : "images",
                Locations.text(root)));
  }

  private static List<String> checkTable(Location root, RunOptions options, Storage storage) {
    try {
      return TableSource.check(List.of(root), options, storage);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static ImgestException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new ImgestException(ErrorCode.INTERRUPTED, "The listing was interrupted.", cause);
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
      throw interrupted(e);
    }
    return files.get();
  }
}
