package imgest.model;

import imgest.api.Engine;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Precision;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.Sha256;
import imgest.model.engine.ExportedModel;
import imgest.model.engine.ExternalWeights;
import imgest.model.engine.Processor;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A user's own ONNX or TorchScript files, which run as they were exported. */
record OwnFamily(Checkpoint checkpoint, ModelFiles files, OwnModel model) implements Family {
  @Override
  public int dimension() {
    return model.dimension();
  }

  /** The output that is taken decides the vectors as much as the pixels do. */
  @Override
  public String preprocessing() {
    return model.steps().identity() + "-" + Sha256.hex(model.image().output()).substring(0, 8);
  }

  /** Only the image side made the stored vectors, so a text side can be added later. */
  @Override
  public String weightsDigest() {
    String file = model.image().file();
    Stream<String> beside =
        isOnnx()
            ? ExternalWeights.of(files.get(file)).stream()
                .map(name -> Path.of(file).resolveSibling(name).toString())
            : Stream.empty();
    return Sha256.PREFIX
        + Sha256.hex(
            Stream.concat(Stream.of(file), beside)
                .map(files::sha256)
                .collect(Collectors.joining("\n")));
  }

  @Override
  public Optional<String> cpuOnly(EncoderSettings settings) {
    Engine needed = isOnnx() ? Engine.ONNX : Engine.PYTORCH;
    if (!Set.of(Engine.AUTO, needed).contains(settings.engine())
        || !Set.of(Precision.AUTO, Precision.FP32).contains(settings.precision())) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          Message.of(
              "Cannot choose the engine or precision of %s: it runs as it was exported. Leave %s"
                  + " and %s out.",
              checkpoint.name(), Setting.ENGINE, Setting.PRECISION));
    }
    return Optional.of("an ONNX file").filter(reason -> isOnnx());
  }

  boolean isOnnx() {
    return ExportedModel.isOnnx(Path.of(model.image().file()));
  }

  @Override
  public Encoder encoder(EncoderSettings settings, Processor processor) {
    return new OwnEncoder(this, settings, processor);
  }
}
