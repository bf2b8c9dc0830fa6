package imgest.model.engine.onednn;

import org.bytedeco.dnnl.global.dnnl;

/** What a tensor's values are stored as. */
enum NumberType {
  FP32(dnnl.dnnl_f32, 4),
  BF16(dnnl.dnnl_bf16, 2),
  INT8(dnnl.dnnl_s8, 1);

  final int code;
  final int bytes;

  NumberType(int code, int bytes) {
    this.code = code;
    this.bytes = bytes;
  }
}
