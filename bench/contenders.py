"""The programs that the ingest benchmark times. To add a peer, add a class and list it in PEERS."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import numpy.typing as npt

from imgest_cli import Imgest, json_lines, output_of
from onnx_export import image_export
from openvino_export import float_export, int8_export

PEER_TRANSFORMERS = Path(__file__).resolve().parent / "peer_transformers.py"
PEER_ONNX = PEER_TRANSFORMERS.with_name("peer_onnx.py")
PEER_OPENVINO = PEER_TRANSFORMERS.with_name("peer_openvino.py")


class Contender(Protocol):
    @property
    def name(self) -> str: ...

    def command(self, folder: Path, scratch: Path) -> list[str]:
        """The whole process that embeds the folder and writes its results under scratch."""

    def count_embedded(self, stdout: str, scratch: Path) -> int: ...


@dataclass(frozen=True)
class ImgestContender:
    imgest: Imgest
    name: str = "imgest"

    def command(self, folder: Path, scratch: Path) -> list[str]:
        return self.imgest.run_command(folder, scratch)

    def count_embedded(self, stdout: str, scratch: Path) -> int:
        return int(json_lines(stdout)[-1]["embedded"])


@dataclass(frozen=True)
class TransformersPeer:
    model: str
    options: Sequence[str] = ()
    name: str = "transformers"

    def command(self, folder: Path, scratch: Path) -> list[str]:
        arguments = [str(folder), "--model", self.model, "--output", str(self.output(scratch))]
        return [sys.executable, str(PEER_TRANSFORMERS), *arguments, *self.options]

    def count_embedded(self, stdout: str, scratch: Path) -> int:
        with np.load(self.output(scratch)) as saved:
            return len(saved["vectors"])

    def embed(self, folder: Path) -> npt.NDArray[np.float32]:
        """One row for each of list_images(folder), in that order."""
        with tempfile.TemporaryDirectory() as scratch:
            output_of(self.command(folder, Path(scratch)))
            with np.load(self.output(Path(scratch))) as saved:
                return np.asarray(saved["vectors"], dtype=np.float32)

    def output(self, scratch: Path) -> Path:
        return scratch / "vectors.npz"


@dataclass(frozen=True)
class OnnxPeer(TransformersPeer):
    name: str = "onnxruntime"

    def command(self, folder: Path, scratch: Path) -> list[str]:
        files = ["--export", str(image_export(self.model)), "--output", str(self.output(scratch))]
        return [sys.executable, str(PEER_ONNX), str(folder), *files, *self.options]


@dataclass(frozen=True)
class OpenVinoPeer(TransformersPeer):
    name: str = "openvino"
    # With pictures to calibrate on, the model is NNCF's int8.
    calibration: Path | None = None

    def command(self, folder: Path, scratch: Path) -> list[str]:
        pictures = self.calibration
        export = int8_export(self.model, pictures) if pictures else float_export(self.model)
        files = ["--export", str(export), "--output", str(self.output(scratch))]
        return [sys.executable, str(PEER_OPENVINO), str(folder), *files, *self.options]


# Each is made from a model name, the peer's own options, and pictures on which it may calibrate.
PEERS: dict[str, Callable[[str, Sequence[str], Path], TransformersPeer]] = {
    "openvino": lambda model, options, _: OpenVinoPeer(model, options),
    "nncf": lambda model, options, folder: OpenVinoPeer(model, options, "openvino, int8", folder),
    "draft": lambda model, options, _: OnnxPeer(model, [*options, "--draft"], "onnxruntime, draft"),
    "onnxruntime": lambda model, options, _: OnnxPeer(model, options),
    "transformers": lambda model, options, _: TransformersPeer(model, options),
}
