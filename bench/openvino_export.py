"""Converts a model's image tower for OpenVINO, once: as it is, and in int8 by NNCF."""

import json
from pathlib import Path

import numpy as np

from image_files import list_images
from onnx_export import image_export
from openvino_runtime import load_openvino
from peer_onnx import prepare
from peer_openvino import BATCH_SIZE

CALIBRATION_PICTURES = 128


def float_export(model: str) -> Path:
    """Returns the model's file, which has preprocessor_config.json beside it."""
    file = image_export(model) / "openvino.xml"
    if not file.exists():
        openvino = load_openvino()
        converted = openvino.Core().read_model(file.with_name("image.onnx"))
        shape = converted.input().partial_shape
        shape[0] = BATCH_SIZE
        converted.reshape(shape)
        openvino.save_model(converted, file, compress_to_fp16=False)
    return file


def int8_export(model: str, pictures: Path) -> Path:
    """The same after NNCF's quantisation for transformers, calibrated on the folder's pictures."""
    exact = float_export(model)
    file = exact.with_name("openvino-int8.xml")
    if not file.exists():
        openvino = load_openvino()
        import nncf

        config = json.loads(exact.with_name("preprocessor_config.json").read_text())
        paths = list_images(pictures)
        spread = np.linspace(0, len(paths) - 1, CALIBRATION_PICTURES).astype(int)
        pixels = np.stack([prepare(paths[index], config, draft=True) for index in spread])
        batches = np.split(pixels, CALIBRATION_PICTURES // BATCH_SIZE)
        quantised = nncf.quantize(
            openvino.Core().read_model(exact),
            nncf.Dataset(batches),
            model_type=nncf.ModelType.TRANSFORMER,
            subset_size=len(batches),
        )
        openvino.save_model(quantised, file, compress_to_fp16=False)
    return file
