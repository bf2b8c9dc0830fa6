package imgest.model.engine;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.AddOn;
import java.io.File;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings that must be in place before any class of DJL loads its native library. */
public final class Djl {
  private Djl() {}

  public static void configure() {
    // By default DJL asks the cloud metadata address, reports home, and downloads native libraries.
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("ai.djl.offline", String.valueOf(!isCudaBuild()));
    System.getProperties().putIfAbsent("RUST_FLAVOR", "cpu");
    // Each core runs its own batch, which leaves no threads waiting on one another.
    for (String threads :
        List.of(
            "pytorch.num_threads", "onnxruntime.num_threads", "onnxruntime.num_interop_threads")) {
      System.getProperties().putIfAbsent("ai.djl." + threads, "1");
    }
    System.getProperties().putIfAbsent("jna.library.path", cudaFolders());
    // Or ONNX Runtime's engine would load PyTorch's as well.
    System.getProperties().putIfAbsent("ai.djl.onnx.disable_alternative", "true");
  }

  /** pip installs only libcudart.so.12, a name that JNA tries just in the folders it is given. */
  private static String cudaFolders() {
    Stream<String> ofPip =
        Stream.ofNullable(System.getenv("PYTORCH_LIBRARY_PATH"))
            .map(libtorch -> libtorch + "/../../nvidia/cuda_runtime/lib");
    return Stream.concat(ofPip, Stream.ofNullable(System.getenv("LD_LIBRARY_PATH")))
        .collect(Collectors.joining(File.pathSeparator));
  }

  /**
   * The CUDA build leaves out the jar of the CPU's libraries, which asks DJL to download the
   * libraries that fit.
   */
  static boolean isCudaBuild() {
    return AddOn.PYTORCH.isPresent()
        && Djl.class.getClassLoader().getResource("native/lib/pytorch.properties") == null;
  }

  /** Explains a native library that did not load. */
  public static ImgestException cannotLoad(String library, Throwable error) {
    Throwable root = ImgestException.rootOf(error);
    return new ImgestException(
        ErrorCode.MODEL_UNSUPPORTED,
        ("Cannot load %s on %s %s: %s. %s, and that DJL_CACHE_DIR (by default ~/.djl.ai) is"
                + " writable and may hold programs.")
            .formatted(
                library,
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                ImgestException.reason(root),
                !isCudaBuild()
                    ? "Check that imgest was built on this platform"
                    : "A CUDA build downloads PyTorch unless PYTORCH_LIBRARY_PATH is set. Check the"
                        + " network"),
        error);
  }
}
