"""Times `imgest spark ingest` against `imgest run` on the same cores, into the Doris stand-in."""

import argparse
import json
import tempfile
import time
import uuid
from pathlib import Path
from statistics import median

from hardware import describe_hardware
from image_files import list_images
from imgest_cli import add_imgest_option, output_of
from markdown_table import markdown_table
from working_set import write_working_set

COMMANDS = {"imgest run": ["run"], "imgest spark ingest": ["spark", "ingest"]}


def ingest(command: list[str], folder: Path, database: str, files: int) -> float:
    """Fills a new table, and returns the seconds of the whole process."""
    address, mark, parameters = database.partition("?")
    store = f"{address}/t_{uuid.uuid4().hex}{mark}{parameters}"
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as state:
        start = time.perf_counter()
        output = output_of(
            [*command, str(folder), "--store", store, "--state-dir", state, "--json"]
        )
        seconds = time.perf_counter() - start
    embedded = json.loads(output.splitlines()[-1])["embedded"]
    if embedded != files:
        raise SystemExit(f"{command} embedded {embedded} of {files} files")
    return seconds


def main() -> None:
    args = parse_arguments()
    commands = {name: [*args.imgest, *words] for name, words in COMMANDS.items()}
    times: dict[str, list[float]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as scratch:
        originals = list_images(args.photos)
        warm, folder = Path(scratch, "warm"), Path(scratch, "timed")
        write_working_set(originals, warm, 1)
        files = write_working_set(originals, folder, args.files)
        for command in commands.values():
            ingest(command, warm, args.database, 1)
        for _ in range(args.runs):
            for name, command in commands.items():
                times[name].append(ingest(command, folder, args.database, files))
    rows = [
        [
            name,
            f"{median(seconds):.0f}",
            f"{min(seconds):.0f}-{max(seconds):.0f}",
            f"{median(seconds) / median(times['imgest run']) - 1:.0%}",
        ]
        for name, seconds in times.items()
    ]
    print(markdown_table(["Command", "Seconds", "Range", "Overhead"], rows))
    print(f"\n{files} files; medians of {args.runs} runs. {describe_hardware()}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("database", help="a store's address without the table; gets new tables")
    parser.add_argument("--files", type=int, default=3000, help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
