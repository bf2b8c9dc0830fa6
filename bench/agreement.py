"""Checks that imgest's vectors agree with those of transformers in fp32; exits 1 if not."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from contenders import PEERS, TransformersPeer
from image_files import list_images
from imgest_cli import Imgest, add_imgest_option, add_model_options
from reference_vectors import Reference, Vectors
from zero_shot import ZeroShotTask, read_task

MIN_MEAN_COSINE = 0.99
MIN_WORST_COSINE = 0.97
MAX_ACCURACY_GAP = 1.0
WORST_FILES_SHOWN = 3


@dataclass(frozen=True)
class VectorPair:
    """The same inputs, in the same order, as each side embedded them."""

    tried: Vectors
    reference: Vectors

    def cosines(self) -> Vectors:
        return np.asarray((self.tried * self.reference).sum(axis=1), dtype=np.float32)


def main() -> None:
    args = parse_arguments()
    imgest = Imgest(args.imgest, args.model, args.imgest_args)
    reference = Reference(args.model, args.cache)
    peer = PEERS[args.peer](args.model, [], args.folders[0]) if args.peer else None
    passed = [check_folder(folder.resolve(), peer or imgest, reference) for folder in args.folders]
    raise SystemExit(0 if all(passed) else 1)


def check_folder(folder: Path, tried: Imgest | TransformersPeer, reference: Reference) -> bool:
    paths = list_images(folder)
    if not paths:
        raise SystemExit(f"No images in {folder}")
    print(f"{folder.name}: {len(paths)} images, {tried.model}", flush=True)

    own = imgest_vectors(tried, folder, paths) if isinstance(tried, Imgest) else tried.embed(folder)
    images = VectorPair(own, reference.image_vectors(folder))
    passed = check_cosines([str(path.relative_to(folder)) for path in paths], images, "image")

    task = read_task(folder)
    if task and reference.reads_text():
        expected = reference.text_vectors(task.prompts)
        # A peer embeds only pictures, so it is scored with the reference's texts.
        texts = VectorPair(expected, expected)
        if isinstance(tried, Imgest):
            texts = VectorPair(unit_vectors(tried.embed_texts(task.prompts)), expected)
            passed &= check_cosines(task.prompts, texts, "text")
        passed &= check_accuracy(task, paths, images, texts)
    return passed


def imgest_vectors(imgest: Imgest, folder: Path, paths: list[Path]) -> Vectors:
    with tempfile.TemporaryDirectory(prefix="imgest-agreement-") as scratch:
        vectors = imgest.embed_images(folder, Path(scratch))
    if missing := [path for path in paths if path not in vectors]:
        raise SystemExit(f"imgest exported no row for {len(missing)} files, such as {missing[0]}")
    return unit_vectors([vectors[path] for path in paths])


def unit_vectors(rows: list[list[float]]) -> Vectors:
    vectors = np.array(rows, dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def check_cosines(names: list[str], pair: VectorPair, kind: str) -> bool:
    cosines = pair.cosines()
    passed = bool(cosines.mean() >= MIN_MEAN_COSINE and cosines.min() >= MIN_WORST_COSINE)
    print(
        f"  {kind} cosine: mean {cosines.mean():.5f}, worst {cosines.min():.5f}"
        f" (needs {MIN_MEAN_COSINE} and {MIN_WORST_COSINE}): {verdict(passed)}"
    )
    for index in cosines.argsort()[:WORST_FILES_SHOWN]:
        print(f"    {cosines[index]:.5f} {names[index]}")
    return passed


def check_accuracy(
    task: ZeroShotTask, paths: list[Path], images: VectorPair, texts: VectorPair
) -> bool:
    own = task.top1_percent(paths, images.tried, texts.tried)
    expected = task.top1_percent(paths, images.reference, texts.reference)
    passed = abs(own - expected) <= MAX_ACCURACY_GAP
    print(
        f"  {len(task.prompts)}-way zero-shot top-1: {own:.2f}%,"
        f" transformers {expected:.2f}% (at most {MAX_ACCURACY_GAP} apart): {verdict(passed)}"
    )
    return passed


def verdict(passed: bool) -> str:
    return "ok" if passed else "FAILED"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument(
        "--cache",
        type=Path,
        default=Path(tempfile.gettempdir(), "imgest-reference-vectors"),
        help="where transformers' vectors are kept (default: %(default)s)",
    )
    parser.add_argument("--peer", choices=PEERS, help="check this peer, and not imgest")
    add_model_options(parser)
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
