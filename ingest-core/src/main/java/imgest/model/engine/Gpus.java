package imgest.model.engine;

import ai.djl.Device;
import ai.djl.util.cuda.CudaUtils;
import imgest.io.AddOn;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The GPUs that PyTorch could use.
 *
 * @param obstacle why there are none, with the remedy
 * @param goesUnused whether there are none although the machine has NVIDIA's driver
 */
public record Gpus(List<Processor> usable, String obstacle, boolean goesUnused) {
  /** DJL falls back on the CPU's libraries if it has none for the runtime's major version. */
  private static final int RUNTIME_MAJOR = 12;

  private static final int FIRST_WITH_BFLOAT16 = 80;

  /** Loads no engine, and without CUDA's libraries no native code at all. */
  public static Gpus find() {
    Djl.configure();
    String libtorch = System.getenv("PYTORCH_LIBRARY_PATH");
    boolean namedFlavour = String.valueOf(System.getenv("PYTORCH_FLAVOR")).startsWith("cu");
    if (libtorch != null && !namedFlavour) {
      return none("PYTORCH_LIBRARY_PATH is set, but PYTORCH_FLAVOR is not cu128. Set both");
    }
    if (!AddOn.PYTORCH.isPresent()) {
      return none("PyTorch is not on the class path. Add the dependency dev.imgest:ingest-pytorch");
    }
    if (libtorch == null && !Djl.isCudaBuild()) {
      return none(
          "this imgest was built without CUDA. Set PYTORCH_LIBRARY_PATH as docs/gpu.md says, or in"
              + " a checkout set IMGEST_CUDA=1 and start ./imgest again");
    }

    int count = CudaUtils.getGpuCount();
    if (count == 0) {
      return none(
          "CUDA finds no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES, and that libcudart is on"
              + " LD_LIBRARY_PATH");
    }
    if (!namedFlavour && CudaUtils.getCudaVersion() / 1000 != RUNTIME_MAJOR) {
      return none("the CUDA runtime is not of version 12. Set PYTORCH_FLAVOR=cu128");
    }
    return new Gpus(IntStream.range(0, count).mapToObj(Gpus::processor).toList(), "", false);
  }

  private static Gpus none(String obstacle) {
    return new Gpus(List.of(), obstacle, Files.exists(Path.of("/dev/nvidiactl")));
  }

  private static Processor processor(int index) {
    return new Processor(
        index,
        Integer.parseInt(CudaUtils.getComputeCapability(index)) >= FIRST_WITH_BFLOAT16,
        () -> {
          MemoryUsage memory = CudaUtils.getGpuMemory(Device.gpu(index));
          return memory.getMax() - memory.getCommitted();
        });
  }
}
