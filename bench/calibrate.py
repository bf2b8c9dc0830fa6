"""Finds a model's least cosines of a strong hit on half of the photos, and tries them on others."""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image, ImageOps

from imgest_cli import Imgest, add_imgest_option, add_model_options
from markdown_table import markdown_table
from zero_shot import read_tsv

Vectors = npt.NDArray[np.float32]
# ImageNet's synsets up to this one are animals.
LAST_ANIMAL = "n02655020"
ABSENT_FROM_CAPTIONED = (
    "hammer, screwdriver, tractor, fire engine, laptop, washing machine, violin, submarine,"
    " microwave oven, bicycle, chainsaw, school bus, vacuum cleaner, airliner, typewriter,"
    " forklift, toaster, locomotive, sewing machine, motorboat"
)
KEPT_TO_CALIBRATE = 0.92


def embed(imgest: Imgest, folder: Path, files: Sequence[Path]) -> Vectors:
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as scratch:
        vectors = imgest.embed_images(folder, Path(scratch))
    return np.array([vectors[file] for file in files], np.float32)


def embed_views(imgest: Imgest, files: Sequence[Path]) -> Vectors:
    """Embeds another view of each picture: a corner's 70% of each side, mirrored."""
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as folder:
        views = [Path(folder, f"{number}.png") for number in range(len(files))]
        for file, view in zip(files, views, strict=True):
            picture = Image.open(file).convert("RGB")
            corner = (0, 0, int(0.7 * picture.width), int(0.7 * picture.height))
            ImageOps.mirror(picture.crop(corner)).save(view)
        return embed(imgest, Path(folder), views)


def shares(true: Vectors, best_absent: Vectors, least: float) -> list[str]:
    return [f"{np.mean(true >= least):.0%}", f"{np.mean(best_absent < least):.0%}"]


def main() -> None:
    args = parse_arguments()
    imgest = Imgest(args.imgest, args.model, args.imgest_args)
    labels = read_tsv(args.photos / "labels.tsv")
    files = [args.photos.resolve() / row["file"] for row in labels]
    animal = np.array([file.name[:9] <= LAST_ANIMAL for file in files])
    photos = embed(imgest, args.photos, files)
    # Half of each half's photos give a view, since a picture query is easy.
    viewed = np.arange(len(files)) % 4 < 2
    views = embed_views(imgest, [file for file, on in zip(files, viewed, strict=True) if on])
    kinds = {"picture": (views, photos[viewed], photos)}
    if not args.pictures_only:
        names = np.array(imgest.embed_texts([row["label"] for row in labels]), np.float32)
        kinds["text"] = (names, photos, names)
    table = []
    for kind, (queries, answers, of_each) in kinds.items():
        true = (queries * answers).sum(axis=1)
        absent = (of_each[animal] @ photos[~animal].T).max(axis=1)
        # True matches leave a picture query much room, and absent things a text little.
        kept = np.quantile(true[::2], 1 - KEPT_TO_CALIBRATE)
        least = round(float(min(kept, (kept + np.quantile(absent[::2], 0.9)) / 2)), 3)
        table.append([kind, str(least), "other photos", *shares(true[1::2], absent[1::2], least)])
        if kind == "text":
            table.append([kind, str(least), "captioned", *on_captioned(imgest, args, least)])
    header = ["Query", "Strong from", "Tried on", "True matches strong", "Absent things weak"]
    print(markdown_table(header, table))


def on_captioned(imgest: Imgest, args: argparse.Namespace, least: float) -> list[str]:
    folder = args.captioned.resolve()
    lines = (folder / "metadata.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    pictures = embed(imgest, folder, [folder / row["file_name"] for row in rows])
    captions = np.array(imgest.embed_texts([row["text"] for row in rows]), np.float32)
    absent = np.array(imgest.embed_texts(ABSENT_FROM_CAPTIONED.split(", ")), np.float32)
    return shares((captions * pictures).sum(axis=1), (absent @ pictures.T).max(axis=1), least)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="ImageNet photos, with labels.tsv")
    parser.add_argument("captioned", type=Path, help="an imagefolder")
    parser.add_argument("--pictures-only", action="store_true", help="the model reads no text")
    add_model_options(parser)
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
