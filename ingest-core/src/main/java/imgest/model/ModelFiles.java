package imgest.model;

import static imgest.io.Jackson.JSON;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import imgest.api.ImgestException;
import imgest.io.Sha256;
import imgest.model.arch.CheckpointException;
import imgest.model.hub.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a checkpoint's files come from. */
interface ModelFiles {

  /** Returns the file, fetching it if need be, or nothing if the checkpoint has no such file. */
  Optional<Path> find(String name);

  /** Returns the file's SHA-256 if that is known without reading it. */
  Optional<String> knownSha256(String name);

  default boolean hasWeightsAtHand() {
    return true;
  }

  default Path get(String name) {
    return find(name).orElseThrow(() -> new CheckpointException("it has no " + name));
  }

  default JsonNode json(String name) {
    try {
      return JSON.readTree(get(name).toFile());
    } catch (JsonProcessingException e) {
      throw new CheckpointException(
          "its " + name + " is not JSON (" + e.getOriginalMessage() + ")");
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  default String sha256(String name) {
    return knownSha256(name).orElseGet(() -> digest(name));
  }

  private String digest(String name) {
    Path file = get(name);
    // A download has just been checked against its hash, and need not be read again.
    Optional<String> known = knownSha256(name);
    if (known.isPresent()) {
      return known.get();
    }
    MessageDigest digest = Sha256.newDigest();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  static CheckpointException unreadable(String name, IOException error) {
    return new CheckpointException(
        name + " cannot be read (" + ImgestException.reason(error) + ")");
  }

  /** A local folder. */
  record Folder(Path path, RememberedDigests digests) implements ModelFiles {
    @Override
    public String sha256(String name) {
      return digests.sha256(get(name), () -> ModelFiles.super.sha256(name));
    }

    @Override
    public Optional<Path> find(String name) {
      return Optional.of(path.resolve(name)).filter(Files::isRegularFile);
    }

    @Override
    public Optional<String> knownSha256(String name) {
      return Optional.empty();
    }
  }

  /** One revision of a repository on the hub. */
  record Hub(Snapshot snapshot) implements ModelFiles {
    @Override
    public Optional<Path> find(String name) {
      return snapshot.optionalFile(name);
    }

    @Override
    public Path get(String name) {
      return snapshot.file(name);
    }

    @Override
    public boolean hasWeightsAtHand() {
      return Stream.of(Safetensors.SINGLE_FILE, Safetensors.SINGLE_FILE + ".index.json")
          .anyMatch(name -> snapshot.cachedFile(name).isPresent());
    }

    @Override
    public Optional<String> knownSha256(String name) {
      return snapshot.knownSha256(name);
    }
  }
}
