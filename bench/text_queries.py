"""Counts the searches by new texts that `imgest serve` answers a second, for many clients."""

import argparse
import itertools
import shutil
import tempfile
from pathlib import Path
from statistics import median

from filled_store import PROJECT, fill_store
from hardware import describe_hardware
from imgest_cli import DEFAULT_MODEL, add_release_option
from markdown_table import markdown_table
from serve import load, worker

WARM_UP_SECONDS = 5


def searches_a_second(checkout: Path, store: Path, clients: int, seconds: float) -> float:
    numbers = itertools.count()

    def query() -> dict[str, str]:
        return {"text": f"a dog on beach number {next(numbers)}"}

    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as temporary:
        scratch = Path(temporary)
        shutil.copytree(store, scratch / "store")
        (scratch / "watch").mkdir()
        with worker([str(checkout / "imgest")], scratch) as port:
            load(port, query, clients, WARM_UP_SECONDS)
            return load(port, query, clients, seconds).searches_a_second


def main() -> None:
    args = parse_arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    programs = {"imgest": (PROJECT, args.work / f"search-{args.rows}")}
    if args.release:
        programs["the release"] = (args.release, args.work / f"release-{args.rows}")
    for checkout, store in programs.values():
        fill_store(store, DEFAULT_MODEL, args.rows, checkout)
    turns = [
        [searches_a_second(*program, args.clients, args.seconds) for program in programs.values()]
        for _ in range(args.runs)
    ]
    rows = [
        [name, f"{median(rates):.1f}", f"{min(rates):.1f}-{max(rates):.1f}"]
        for name, rates in zip(programs, zip(*turns, strict=True), strict=True)
    ]
    print(markdown_table(["Program", "Searches/s", "Range"], rows))
    print(f"\n{args.rows} rows, {args.clients} clients, {args.runs} runs. {describe_hardware()}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder in which the stores are made, and kept")
    parser.add_argument("--rows", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--clients", type=int, default=32, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=30, help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    add_release_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
