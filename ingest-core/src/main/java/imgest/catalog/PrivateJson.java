package imgest.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.AtomicFiles;
import imgest.io.AtomicFiles.Option;
import imgest.io.Jackson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Versioned JSON files that only their owner can read, and that change whole or not at all. */
final class PrivateJson {
  static final ObjectMapper JSON =
      Jackson.JSON
          .copy()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final int FORMAT = 1;

  private PrivateJson() {}

  /** Returns the fields other than the version, or nothing if there is no such file. */
  static Optional<ObjectNode> read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      if (!(JSON.readTree(in) instanceof ObjectNode fields) || fields.path("format").asInt() < 1) {
        throw damaged(file, "it states no format version");
      }
      int format = fields.remove("format").asInt();
      if (format > FORMAT) {
        throw new ImgestException(
            ErrorCode.CATALOG_UNAVAILABLE,
            "Cannot read %s: its format version is %s, and this imgest reads up to %s. Upgrade imgest."
                .formatted(file, format, FORMAT));
      }
      return Optional.of(fields);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (JsonProcessingException e) {
      // The parser's own message quotes the text, which may be the password.
      JsonLocation place = e.getLocation();
      throw damaged(
          file,
          "it is not valid UTF-8 JSON" + (place == null ? "" : " at line " + place.getLineNr()));
    } catch (IOException e) {
      throw unusable("read", file, e);
    }
  }

  static void write(Path file, ObjectNode fields) {
    ObjectNode versioned = JSON.createObjectNode().put("format", FORMAT).setAll(fields);
    try {
      AtomicFiles.write(
          file,
          (versioned.toPrettyString() + "\n").getBytes(UTF_8),
          Option.OWNER_ONLY,
          Option.SYNC);
    } catch (IOException e) {
      throw unusable("write", file, e);
    }
  }

  static boolean delete(Path file) {
    try {
      return Files.deleteIfExists(file);
    } catch (IOException e) {
      throw unusable("delete", file, e);
    }
  }

  static ImgestException damaged(Path file, String cause) {
    return new ImgestException(
        ErrorCode.CATALOG_UNAVAILABLE,
        "Cannot read %s: %s. Mend it, or remove the catalog and add it again."
            .formatted(file, cause));
  }

  static ImgestException unusable(String action, Path path, IOException error) {
    return new ImgestException(
        ErrorCode.CATALOG_UNAVAILABLE,
        "Cannot %s %s: %s. Check its permissions, or name another folder with XDG_CONFIG_HOME."
            .formatted(action, path, ImgestException.reason(error)),
        error);
  }
}
