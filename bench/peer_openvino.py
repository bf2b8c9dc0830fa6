"""Embeds a folder with OpenVINO and Pillow's draft mode, at the precision that OpenVINO picks."""

import argparse
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import numpy.typing as npt

from image_files import list_images
from openvino_runtime import load_openvino
from peer_onnx import prepare

BATCH_SIZE = 4


def main() -> None:
    args = parse_arguments()
    paths = list_images(args.folder)
    config = json.loads(args.export.with_name("preprocessor_config.json").read_text())
    settings = {"NUM_STREAMS": args.streams, "CACHE_DIR": str(args.export.with_name("compiled"))}
    openvino = load_openvino()
    model = openvino.Core().compile_model(args.export, "CPU", settings)
    # The requests and a first tensor are made here: a run that left them to its threads has hung.
    idle = [model.create_infer_request() for _ in range(args.streams + 1)]
    openvino.Tensor(np.zeros(1, np.float32)).data.copy()
    own = threading.local()

    def embed(start: int) -> npt.NDArray[np.float32]:
        if not hasattr(own, "request"):
            own.request = idle.pop()
        batch = [prepare(path, config, draft=True) for path in paths[start : start + BATCH_SIZE]]
        # The model is compiled for full batches, so the last one is filled up.
        pixels = np.stack(batch + batch[:1] * (BATCH_SIZE - len(batch)))
        features = own.request.infer([pixels])[0][: len(batch)]
        return np.asarray(features / np.linalg.norm(features, axis=1, keepdims=True), np.float32)

    # One thread more than the streams decodes while they are all busy.
    with ThreadPoolExecutor(args.streams + 1) as pool:
        vectors = list(pool.map(embed, range(0, len(paths), BATCH_SIZE)))
    np.savez(args.output, paths=[str(path) for path in paths], vectors=np.concatenate(vectors))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--export", type=Path, required=True, help="made by openvino_export.py")
    parser.add_argument("--output", type=Path, required=True, help=".npz of paths and vectors")
    parser.add_argument("--streams", type=int, default=os.cpu_count(), help="default: one a core")
    return parser.parse_args()


if __name__ == "__main__":
    main()
