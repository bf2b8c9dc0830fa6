package imgest.catalog;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.UserFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A user's catalogs: for each, {@code NAME.json} and, once synced, {@code NAME.synced.json}. */
public final class Catalogs {
  private static final String NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,63}";
  private static final String SUFFIX = ".json";

  private final Path folder;

  public Catalogs(Map<String, String> environment) {
    this.folder = new UserFolders(environment).config().resolve("catalogs");
  }

  /** Names are kept in lower case, since some file systems cannot tell the cases apart. */
  public static String checkedName(String name) {
    if (!name.matches(NAME)) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use that as a catalog's name. Use up to 64 letters, digits, _ and -.");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  public List<String> names() {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.matches(NAME + Pattern.quote(SUFFIX)))
          .map(file -> file.substring(0, file.length() - SUFFIX.length()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw PrivateJson.unusable("list", folder, e);
    }
  }

  public boolean has(String name) {
    return name.matches(NAME) && Files.exists(file(name));
  }

  public Catalog get(String name) {
    return CatalogFormat.fromFields(
        checkedName(name),
        PrivateJson.read(file(name)).orElseThrow(() -> unknown(name, "")),
        file(name));
  }

  public void save(Catalog catalog) {
    PrivateJson.write(file(catalog.name()), CatalogFormat.toFields(catalog));
  }

  /** Works on a damaged file too. */
  public void remove(String name) {
    forgetSnapshot(name);
    if (!PrivateJson.delete(file(name))) {
      throw unknown(name, "");
    }
  }

  public Optional<Snapshot> snapshot(String name) {
    Path file = snapshotFile(name);
    try {
      return PrivateJson.read(file)
          .map(fields -> PrivateJson.JSON.convertValue(fields, Snapshot.class));
    } catch (IllegalArgumentException e) {
      throw PrivateJson.damaged(file, "it is not a synced copy");
    }
  }

  public void save(String name, Snapshot snapshot) {
    PrivateJson.write(snapshotFile(name), PrivateJson.JSON.valueToTree(snapshot));
  }

  public void forgetSnapshot(String name) {
    PrivateJson.delete(snapshotFile(name));
  }

  /** The advice is a further sentence, after a space. */
  public ImgestException unknown(String name, String advice) {
    List<String> known = names();
    return new ImgestException(
        ErrorCode.INVALID_ARGUMENT,
        "There is no such catalog as %s%s. Add it with `imgest catalog add`.%s"
            .formatted(name, known.isEmpty() ? "" : ", only " + String.join(", ", known), advice));
  }

  private Path file(String name) {
    return folder.resolve(checkedName(name) + SUFFIX);
  }

  private Path snapshotFile(String name) {
    return folder.resolve(checkedName(name) + ".synced" + SUFFIX);
  }
}
