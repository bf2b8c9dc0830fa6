/**
 * Runs the architectures. The eager engine carries out each operation at once on DJL's PyTorch
 * engine, and is the reference. ONNX Runtime and {@link imgest.model.engine.onednn} run towers that
 * are compiled once. No native tensor leaves this package.
 */
@imgest.api.Internal
@NullMarked
package imgest.model.engine;

import org.jspecify.annotations.NullMarked;
