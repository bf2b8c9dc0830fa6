"""Measures how far a camera file's embedded preview is from the picture, as a model sees them."""

import argparse
import io
import re
from pathlib import Path

import pillow_heif
import torch
import transformers
from PIL import Image

from image_files import list_images
from imgest_cli import DEFAULT_MODEL
from markdown_table import markdown_table
from peer_transformers import image_features, load_vision_tower

LEAST_SIDE = 224


def previews_of(path: Path) -> list[Image.Image]:
    if path.suffix.lower() == ".heic":
        heif = pillow_heif.open_heif(path)
        main = heif[heif.primary_index]
        return [main.get_thumbnail(i).to_pillow() for i in range(len(main.info["thumbnails"]))]
    data = path.read_bytes()
    starts = [match.start() for match in re.finditer(b"\xff\xd8\xff", data)]
    return [Image.open(io.BytesIO(data[start:])) for start in starts[1:]]


def main() -> None:
    args = parse_arguments()
    pillow_heif.register_heif_opener()
    processor = transformers.AutoImageProcessor.from_pretrained(args.model)
    tower = load_vision_tower(args.model)
    rows, cosines = [], []
    for folder in args.folders:
        for path in sorted({*list_images(folder), *folder.glob("*.heic")}):
            preview = max(previews_of(path), key=lambda image: min(image.size), default=None)
            if preview is None or min(preview.size) < LEAST_SIDE:
                continue
            pair = [Image.open(path).convert("RGB"), preview.convert("RGB")]
            with torch.inference_mode():
                pixels = processor(images=pair, return_tensors="pt").pixel_values
                whole, small = image_features(tower, pixels)
            cosines.append(float(torch.cosine_similarity(whole, small, dim=0)))
            rows.append([path.name, f"{preview.width}x{preview.height}", f"{cosines[-1]:.4f}"])
    if not rows:
        raise SystemExit(f"No file has a preview of at least {LEAST_SIDE} pixels")
    print(markdown_table(["File", "Preview", "Cosine"], rows))
    print(f"\n{args.model}: mean {sum(cosines) / len(cosines):.4f}, worst {min(cosines):.4f}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="default: %(default)s")
    return parser.parse_args()


if __name__ == "__main__":
    main()
