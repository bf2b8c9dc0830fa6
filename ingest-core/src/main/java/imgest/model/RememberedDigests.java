package imgest.model;

import static java.nio.charset.StandardCharsets.US_ASCII;

import imgest.io.AtomicFiles;
import imgest.io.Sha256;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * The hashes of large local files, by path, size and time: 16 GB is too much to read at each start.
 */
record RememberedDigests(Path folder) {
  private static final long WORTH_REMEMBERING = 32 << 20;

  String sha256(Path file, Supplier<String> reading) {
    File facts = file.toFile();
    if (facts.length() < WORTH_REMEMBERING) {
      return reading.get();
    }
    Path note =
        folder.resolve(Sha256.hex(file + " " + facts.length() + " " + facts.lastModified()));
    try {
      String known = Files.readString(note);
      if (known.matches("\\p{XDigit}{64}")) {
        return known;
      }
    } catch (IOException e) {
      // Not hashed yet.
    }
    String digest = reading.get();
    try {
      AtomicFiles.write(note, digest.getBytes(US_ASCII));
    } catch (IOException e) {
      // Without a cache, the next start reads the file again.
    }
    return digest;
  }
}
