"""Times a cold process from its start to the first result of a text search."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from filled_store import fill_store
from hardware import describe_hardware
from imgest_cli import DEFAULT_MODEL, add_imgest_option, add_release_option, failure, output_of
from markdown_table import markdown_table
from onnx_export import text_export

QUERY = "a dog on a beach"


def first_result(command: list[str]) -> float:
    with tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr) as process:
            assert process.stdout
            line = process.stdout.readline()
            seconds = time.perf_counter() - start
            process.stdout.read()
        if process.returncode != 0 or not line:
            stderr.seek(0)
            raise failure(command, process.returncode, stderr.read())
    return seconds


def main() -> None:
    args = parse_arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    store, vectors = args.work / f"search-{args.rows}", args.work / f"search-{args.rows}.npy"
    fill_store(store, DEFAULT_MODEL, args.rows)
    if not vectors.exists():
        output_of([*args.imgest, "export", str(vectors), "--store", str(store)])
    peer = [sys.executable, str(Path(__file__).with_name("peer_search.py"))]
    commands = {
        "imgest": [*args.imgest, "search", QUERY, "--store", str(store)],
        "onnxruntime": [*peer, "onnxruntime", str(text_export(DEFAULT_MODEL)), str(vectors), QUERY],
        "onnxruntime, tuned": [
            *peer,
            "tuned",
            str(text_export(DEFAULT_MODEL)),
            str(vectors),
            QUERY,
        ],
        "transformers": [*peer, "transformers", DEFAULT_MODEL, str(vectors), QUERY],
    }
    if args.release:
        # Each release searches a store of its own making.
        old_store = args.work / f"release-{args.rows}"
        fill_store(old_store, DEFAULT_MODEL, args.rows, args.release)
        launcher = str(args.release / "imgest")
        commands["the release"] = [launcher, "search", QUERY, "--store", str(old_store)]
    # The first turn warms the caches, and is dropped.
    turns = [[first_result(c) for c in commands.values()] for _ in range(args.runs + 1)][1:]
    times = dict(zip(commands, zip(*turns, strict=True), strict=True))
    rows = [
        [
            name,
            f"{median(seconds):.2f}",
            f"{min(seconds):.2f}-{max(seconds):.2f}",
            f"{median(seconds) / median(times['imgest']):.2f}x",
        ]
        for name, seconds in times.items()
    ]
    print(markdown_table(["Program", "Seconds", "Range", "Against imgest"], rows))
    print(f"\n{args.rows} rows; medians of {args.runs} runs. {describe_hardware()}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder in which the store is made, and kept")
    parser.add_argument("--rows", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    add_imgest_option(parser)
    add_release_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
