"""Counts the captions of a Hugging Face imagefolder for which imgest puts their picture first."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from imgest_cli import Imgest, add_imgest_option, add_model_options, json_lines


def main() -> None:
    args = parse_arguments()
    folder = args.folder.resolve()
    imgest = Imgest(args.imgest, args.model, args.imgest_args)
    records = json_lines((folder / "metadata.jsonl").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory(prefix="imgest-captions-") as scratch:
        by_path = imgest.embed_images(folder, Path(scratch))
    pictures = np.array([by_path[folder / record["file_name"]] for record in records])
    for column in sorted(records[0].keys() - {"file_name"}):
        texts = np.array(imgest.embed_texts([record[column] for record in records]))
        right = ((texts @ pictures.T).argmax(axis=1) == np.arange(len(records))).sum()
        print(f"{args.model}, {column}: {right} of {len(records)}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has metadata.jsonl, with a column a language")
    add_model_options(parser)
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
