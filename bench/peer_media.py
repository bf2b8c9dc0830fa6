"""Embeds videos with PyAV, or PDFs with pypdfium2, and OpenVINO. Prints how many rows it made."""

import argparse
import json
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import av
import numpy as np
import numpy.typing as npt
import pypdfium2
from PIL import Image

from openvino_runtime import load_openvino

BATCH_SIZE = 4
SIDE = 224


def frames(path: Path, interval: float) -> Iterator[Image.Image]:
    with av.open(str(path)) as video:
        stream = video.streams.video[0]
        stream.thread_type = "AUTO"
        stream.codec_context.skip_frame = "NONREF"
        due = None
        for frame in video.decode(stream):
            if due is None or frame.time >= due:
                due = (frame.time if due is None else due) + interval
                yield frame.to_image(width=SIDE, height=SIDE, interpolation="BICUBIC")


def pages(path: Path, texts: list[str]) -> Iterator[Image.Image]:
    for page in pypdfium2.PdfDocument(path):
        texts.append(page.get_textpage().get_text_range())
        picture = page.render(scale=SIDE / min(page.get_size())).to_pil().convert("RGB")
        yield picture.resize((SIDE, SIDE), Image.Resampling.BICUBIC)


def main() -> None:
    args = parse_arguments()
    streams = os.cpu_count() or 1
    settings = {"NUM_STREAMS": streams, "CACHE_DIR": str(args.export.with_name("compiled"))}
    openvino = load_openvino()
    model = openvino.Core().compile_model(args.export, "CPU", settings)
    requests = [model.create_infer_request() for _ in range(streams + 1)]
    openvino.Tensor(np.zeros(1, np.float32)).data.copy()
    texts: list[str] = []
    pictures = (
        picture
        for path in sorted(args.folder.iterdir())
        for picture in (pages(path, texts) if path.suffix == ".pdf" else frames(path, args.every))
    )
    # PDFium takes one thread at a time, and FFmpeg has threads of its own.
    decoding = threading.Lock()

    def embed(worker: int) -> list[npt.NDArray[np.float32]]:
        vectors: list[npt.NDArray[np.float32]] = []
        while True:
            with decoding:
                batch = [np.asarray(each, np.float32) for each in islice(pictures, BATCH_SIZE)]
            if not batch:
                return vectors
            pixels = np.stack(batch + batch[:1] * (BATCH_SIZE - len(batch))) / 127.5 - 1
            features = requests[worker].infer([pixels.transpose(0, 3, 1, 2)])[0][: len(batch)]
            vectors.extend(features / np.linalg.norm(features, axis=1, keepdims=True))

    with ThreadPoolExecutor(len(requests)) as pool:
        rows = [vector for share in pool.map(embed, range(len(requests))) for vector in share]
    np.savez(args.output, vectors=np.stack(rows), texts=texts)
    print(json.dumps({"rows": len(rows)}))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--export", type=Path, required=True, help="SigLIP, by openvino_export.py")
    parser.add_argument("--output", type=Path, required=True, help=".npz of vectors and texts")
    parser.add_argument("--every", type=float, default=2, help="seconds between frames")
    return parser.parse_args()


if __name__ == "__main__":
    main()
