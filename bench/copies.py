"""Counts the copies that `duplicates` groups with their originals, and the wrong groups."""

import argparse
import shutil
import tempfile
from pathlib import Path

from PIL import Image

from image_files import list_images
from imgest_cli import LAUNCHER, Imgest, add_imgest_option, add_model_options, json_lines, output_of
from markdown_table import markdown_table

LOOK_ALIKES = LAUNCHER.parent / "fixtures" / "misread" / "different"


def write_copies(photos: list[Path], folder: Path) -> None:
    for number, photo in enumerate(photos):
        shutil.copy(photo, folder / f"{number}.original.jpg")
        picture = Image.open(photo).convert("RGB")
        picture.save(folder / f"{number}.quality.jpg", quality=60)
        picture.resize((picture.width // 2, picture.height // 2)).save(
            folder / f"{number}.half.jpg"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every so many photos")
    add_model_options(parser)
    add_imgest_option(parser)
    args = parser.parse_args()
    photos = list_images(args.folder)[:: args.every]
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as temporary:
        scratch = Path(temporary)
        folder = shutil.copytree(LOOK_ALIKES, scratch / "files")
        write_copies(photos, folder)
        output_of(Imgest(args.imgest, args.model, args.imgest_args).run_command(folder, scratch))
        found = output_of([*args.imgest, "duplicates", "--store", f"{scratch}/store", "--json"])
    groups = [[Path(path).name.split(".") for path in each["paths"]] for each in json_lines(found)]
    wrong = sum(len({name[0] for name in group}) > 1 for group in groups)
    kinds = [{name[1] for name in group} for group in groups]
    counts = [sum({"original", kind} <= each for each in kinds) for kind in ("half", "quality")]
    header = ["Photos", "Half-size copies grouped", "Quality-60 copies grouped", "Wrong groups"]
    print(markdown_table(header, [[str(count) for count in (len(photos), *counts, wrong)]]))


if __name__ == "__main__":
    main()
