package imgest.model.engine.onednn;

import imgest.api.ImgestException;
import imgest.io.ForeignMessage;
import imgest.model.engine.x86.Tiling;
import java.io.IOException;
import java.util.Optional;
import org.bytedeco.dnnl.global.dnnl;

/** Loads the oneDNN library, once, and says whether it can be used. */
public final class OneDnn {
  private OneDnn() {}

  /** Says whether imgest has the library for this system. It does not load it. */
  public static boolean isOffered() {
    return System.getProperty("os.name").equals("Linux")
        && System.getProperty("os.arch").equals("amd64");
  }

  /** Loads the library, and returns why that failed if it did. */
  public static Optional<String> obstacle() {
    return Loaded.OBSTACLE;
  }

  /** Returns the handle of the CPU's engine, which lasts as long as the process. */
  static long engine() {
    return CpuEngine.HANDLE;
  }

  private static Optional<String> load() {
    if (!isOffered()) {
      return Optional.of("imgest has it only for Linux on x86-64");
    }
    try {
      Dnnl.load();
      Tiling tiling = Arithmetic.ofThisCpu().tiling();
      if (tiling != null) {
        tiling.loadKernels();
      }
      return Optional.empty();
    } catch (IOException | RuntimeException | LinkageError e) {
      // JNA's message goes on to list each place that it tried, and the class path.
      return Optional.of(
          ForeignMessage.headline(ImgestException.reason(ImgestException.rootOf(e))));
    }
  }

  private static final class Loaded {
    static final Optional<String> OBSTACLE = load();
  }

  private static final class CpuEngine {
    static final long HANDLE = Dnnl.create(out -> Dnnl.engineCreate(out, dnnl.dnnl_cpu, 0));
  }
}
