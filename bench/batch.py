"""Times `search --queries` and `classify` against peer_batch.py, over a store of made-up rows."""

import argparse
import sys
from pathlib import Path
from statistics import median

from filled_store import fill_store
from hardware import describe_hardware
from imgest_cli import DEFAULT_MODEL, add_imgest_option, output_of
from markdown_table import markdown_table
from process_meter import measure
from zero_shot import read_tsv

PEER = Path(__file__).resolve().parent / "peer_batch.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the store, which is kept")
    parser.add_argument("classes", type=Path, help="a TSV file with a column named label")
    parser.add_argument("--rows", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    add_imgest_option(parser)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    store, vectors, lines = (args.work / name for name in ("store", "vectors.npy", "lines.txt"))
    fill_store(store, DEFAULT_MODEL, args.rows)
    if not vectors.exists():
        output_of([*args.imgest, "export", str(vectors), "--store", str(store)])
    lines.write_text("".join(row["label"] + "\n" for row in read_tsv(args.classes)))
    table = []
    for job, option in (("search", "--queries"), ("classify", "--labels")):
        commands = [
            [*args.imgest, job, option, str(lines), "--store", str(store)],
            [sys.executable, str(PEER), job, DEFAULT_MODEL, str(vectors), str(lines)],
        ]
        turns = [[measure(command).seconds for command in commands] for _ in range(args.runs)]
        table.append([job, *(f"{median(seconds):.1f}" for seconds in zip(*turns, strict=True))])
    print(markdown_table(["Seconds", "imgest", "transformers and numpy"], table))
    print(f"\nMedians of {args.runs} runs. {describe_hardware()}")


if __name__ == "__main__":
    main()
