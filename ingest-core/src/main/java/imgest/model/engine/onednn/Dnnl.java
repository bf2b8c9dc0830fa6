package imgest.model.engine.onednn;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.File;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.bytedeco.dnnl.global.dnnl;
import org.bytedeco.javacpp.Loader;

/**
 * The functions of oneDNN's C API that imgest calls, without their prefix. Handles are numbers.
 *
 * <p>The library comes from JavaCPP's build, but is called through JNA. JavaCPP's own binding
 * cannot hold OpenMP to one thread, and takes a tenth of a second longer to start.
 */
final class Dnnl {
  private static final String FOLDER = "/org/bytedeco/dnnl/linux-x86_64/";
  private static final String OPENCL = "/org/bytedeco/opencl/linux-x86_64/libOpenCL.so.1";

  private Dnnl() {}

  /** Unpacks and links the library. */
  static void load() throws IOException {
    // The library looks for OpenMP's beside itself. It never calls OpenCL's, but needs it loaded.
    unpacked(FOLDER + "libgomp.so.1");
    System.load(unpacked(OPENCL).getPath());
    File library = unpacked(FOLDER + "libdnnl.so.3");
    FunctionMapper names = (unused, method) -> nameInC(method.getName());
    Native.register(
        Dnnl.class,
        NativeLibrary.getInstance(
            library.getPath(), Map.of(Library.OPTION_FUNCTION_MAPPER, names)));
  }

  private static File unpacked(String resource) throws IOException {
    File file = Loader.cacheResource(Dnnl.class, resource);
    if (file == null) {
      throw new IOException("this build of imgest does not have its library");
    }
    return file;
  }

  private static String nameInC(String name) {
    String words = name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    return words.startsWith("omp_") ? words : "dnnl_" + words;
  }

  /** Calls a function that puts a handle into its first argument, and returns the handle. */
  static long create(ToIntFunction<long[]> function) {
    long[] handle = new long[1];
    check(function.applyAsInt(handle));
    return handle[0];
  }

  static void check(int status) {
    if (status != dnnl.dnnl_success) {
      throw failure(status2str(status));
    }
  }

  static ImgestException failure(String reason) {
    return new ImgestException(
        ErrorCode.MODEL_UNSUPPORTED,
        Message.of("Cannot run the model on oneDNN: %s. Use %s onnx.", reason, Setting.ENGINE));
  }

  /** Sets how many threads the calling thread's primitives use. */
  static native void ompSetNumThreads(int count);

  static native String status2str(int status);

  static native int getEffectiveCpuIsa();

  static native int engineCreate(long[] engine, int kind, long index);

  static native int streamCreate(long[] stream, long engine, int flags);

  static native int streamDestroy(long stream);

  static native int memoryDescCreateWithStrides(
      long[] desc, int axes, long[] sizes, int type, long[] strides);

  static native int memoryDescCreateWithTag(long[] desc, int axes, long[] sizes, int type, int tag);

  static native int memoryDescClone(long[] desc, long original);

  static native long memoryDescGetSize(long desc);

  static native int memoryDescDestroy(long desc);

  static native int memoryCreate(long[] memory, long desc, long engine, long address);

  static native int memorySetDataHandle(long memory, long address);

  static native int memoryDestroy(long memory);

  static native int postOpsCreate(long[] postOps);

  static native int postOpsAppendEltwise(long postOps, int algorithm, float alpha, float beta);

  static native int postOpsAppendBinary(long postOps, int algorithm, long desc);

  static native int postOpsDestroy(long postOps);

  static native int primitiveAttrCreate(long[] attr);

  static native int primitiveAttrSetScratchpadMode(long attr, int mode);

  static native int primitiveAttrSetScalesMask(long attr, int argument, int mask);

  static native int primitiveAttrSetPostOps(long attr, long postOps);

  static native int primitiveAttrDestroy(long attr);

  static native int matmulPrimitiveDescCreate(
      long[] plan, long engine, long src, long weights, long bias, long dst, long attr);

  static native int binaryPrimitiveDescCreate(
      long[] plan, long engine, int algorithm, long src0, long src1, long dst, long attr);

  static native int eltwiseForwardPrimitiveDescCreate(
      long[] plan,
      long engine,
      int pass,
      int algorithm,
      long src,
      long dst,
      float alpha,
      float beta,
      long attr);

  static native int softmaxForwardPrimitiveDescCreate(
      long[] plan, long engine, int pass, int algorithm, long src, long dst, int axis, long attr);

  static native int layerNormalizationForwardPrimitiveDescCreate(
      long[] plan,
      long engine,
      int pass,
      long src,
      long dst,
      long statistics,
      float epsilon,
      int flags,
      long attr);

  static native int reductionPrimitiveDescCreate(
      long[] plan, long engine, int algorithm, long src, long dst, float p, float eps, long attr);

  static native int reorderPrimitiveDescCreate(
      long[] plan, long src, long srcEngine, long dst, long dstEngine, long attr);

  static native int primitiveDescQuery(long plan, int what, int index, long[] result);

  static native long primitiveDescQueryMd(long plan, int what, int index);

  static native int primitiveDescDestroy(long plan);

  static native int primitiveCreate(long[] primitive, long plan);

  /** Each argument is two numbers: its role and its memory. */
  static native int primitiveExecute(long primitive, long stream, int count, long[] arguments);

  static native int primitiveDestroy(long primitive);
}
