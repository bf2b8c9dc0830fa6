package imgest.model;

import static imgest.io.Jackson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import imgest.io.Sha256;
import imgest.model.arch.CheckpointException;
import imgest.model.arch.Weight;
import imgest.model.arch.Weights;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A checkpoint's weights: one safetensors file, or the shards that an index names. */
final class Safetensors {
  static final String SINGLE_FILE = "model.safetensors";
  private static final String INDEX = SINGLE_FILE + ".index.json";

  /** The format's own limit. */
  private static final long MAX_HEADER_BYTES = 100_000_000;

  private final ModelFiles files;
  private final List<String> names;

  Safetensors(ModelFiles files) {
    this.files = files;
    this.names = weightFiles(files);
  }

  private static List<String> weightFiles(ModelFiles files) {
    if (files.knownSha256(SINGLE_FILE).isPresent()) {
      return List.of(SINGLE_FILE);
    }
    // A cache that Python filled may not record that the single file is absent.
    if (files instanceof ModelFiles.Hub hub && hub.snapshot().cachedFile(INDEX).isPresent()) {
      return shards(files);
    }
    if (files.find(SINGLE_FILE).isPresent()) {
      return List.of(SINGLE_FILE);
    }
    if (files.find(INDEX).isPresent()) {
      return shards(files);
    }
    throw new CheckpointException(
        "it has no " + SINGLE_FILE + ", and pickled weights are not read");
  }

  private static List<String> shards(ModelFiles files) {
    return files
        .json(INDEX)
        .path("weight_map")
        .valueStream()
        .map(JsonNode::asText)
        .distinct()
        .sorted()
        .toList();
  }

  /** Returns the names of its files, with the index if it has one. */
  List<String> fileNames() {
    return names.equals(List.of(SINGLE_FILE))
        ? names
        : Stream.concat(names.stream(), Stream.of(INDEX)).toList();
  }

  /**
   * Returns the file's SHA-256, or for shards the SHA-256 of theirs, in the order of their names.
   */
  String digest() {
    List<String> hashes = names.stream().map(files::sha256).toList();
    return Sha256.PREFIX
        + (hashes.size() == 1 ? hashes.get(0) : Sha256.hex(String.join("\n", hashes)));
  }

  /** Maps every tensor. The system reads a page only when it is first used. */
  Weights map() {
    Map<String, Weight> tensors = new HashMap<>();
    for (String name : names) {
      try (FileChannel channel = FileChannel.open(files.get(name))) {
        mapFile(channel, tensors);
      } catch (EOFException | JsonProcessingException e) {
        throw new CheckpointException(name + " is cut short, or is not a safetensors file");
      } catch (IOException e) {
        throw ModelFiles.unreadable(name, e);
      }
    }
    return name -> Optional.ofNullable(tensors.get(name));
  }

  private static void mapFile(FileChannel channel, Map<String, Weight> tensors) throws IOException {
    long headerBytes = region(channel, 0, Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (headerBytes > MAX_HEADER_BYTES) {
      throw new EOFException();
    }
    String header = UTF_8.decode(region(channel, Long.BYTES, headerBytes)).toString();
    // One mapping serves most tensors, since each of its own would add to the time of a start.
    ByteBuffer front = region(channel, 0, Math.min(channel.size(), Integer.MAX_VALUE));
    for (Map.Entry<String, JsonNode> entry : JSON.readTree(header).properties()) {
      JsonNode tensor = entry.getValue();
      for (Weight.Type type : Weight.Type.values()) {
        // Other types are index buffers, such as position_ids, which no tower reads.
        if (type.name().equals(tensor.path("dtype").asText())) {
          long start = tensor.path("data_offsets").path(0).asLong();
          long end = tensor.path("data_offsets").path(1).asLong();
          long data = Long.BYTES + headerBytes;
          ByteBuffer bytes =
              start >= 0 && start <= end && end <= front.capacity() - data
                  ? front.slice((int) (data + start), (int) (end - start))
                  : region(channel, data + start, end - start);
          long[] shape = tensor.path("shape").valueStream().mapToLong(JsonNode::asLong).toArray();
          tensors.put(entry.getKey(), new Weight(bytes, type, shape));
        }
      }
    }
  }

  private static ByteBuffer region(FileChannel channel, long start, long size) throws IOException {
    if (start < 0 || size < 0 || size > channel.size() - start) {
      throw new EOFException();
    }
    if (size > Integer.MAX_VALUE) {
      throw new CheckpointException("it has a tensor of more than 2 GB");
    }
    return channel.map(FileChannel.MapMode.READ_ONLY, start, size);
  }
}
