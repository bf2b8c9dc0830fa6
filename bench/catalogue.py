"""Times a run over an unchanged catalogue, and a filtered search, in a 512 MB heap."""

import argparse
import os
import shutil
import time
from pathlib import Path
from statistics import median

from filled_store import PROJECT
from hardware import describe_hardware
from image_files import list_images
from imgest_cli import add_imgest_option, json_lines, output_of
from markdown_table import markdown_table
from rerun import TINY_MODEL

CATEGORIES = 1000


def write_catalogue(path: Path, rows: int) -> None:
    """The rows share a few pictures, so that filling the store takes next to no inference."""
    shutil.copytree(PROJECT / "examples/images", path.parent / "images", dirs_exist_ok=True)
    pictures = [file.relative_to(path.parent) for file in list_images(path.parent / "images")]
    with path.open("w") as out:
        out.write("sku,image,title,category,price\n")
        for row in range(rows):
            picture = pictures[row % len(pictures)]
            out.write(f"SKU{row:07d},{picture},Item {row},c{row % CATEGORIES},{row % 500}.99\n")


def timed(command: list[str]) -> tuple[float, str]:
    start = time.perf_counter()
    output = output_of(command)
    return time.perf_counter() - start, output


def measure(args: argparse.Namespace, rows: int) -> list[str]:
    table, store = args.work.resolve() / f"catalogue-{rows}.csv", args.work / f"catalogue-{rows}"
    places = ["--store", str(store), "--state-dir", str(args.work / "state"), "--json"]
    columns = ["--image-column", "image", "--id-column", "sku", "--model", TINY_MODEL]
    run = [*args.imgest, "run", str(table), *columns, *places]
    if not store.exists():
        write_catalogue(table, rows)
        output_of(run)
    reruns = [timed(run) for _ in range(args.runs)]
    if any(json_lines(output)[-1]["unchanged"] != rows for _, output in reruns):
        raise SystemExit("The run did not find every row unchanged")
    search = [*args.imgest, "search", "--like", "SKU0000007", *places]
    where = ["--where", "category = 'c7' AND price < 100"]
    plain, filtered = (
        median(timed(command)[0] for _ in range(args.runs)) for command in (search, search + where)
    )
    return [str(rows), f"{median(s for s, _ in reruns):.1f}", f"{plain:.2f}", f"{filtered:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the files and stores, which are kept")
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    add_imgest_option(parser)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    os.environ["JAVA_OPTS"] = "-Xmx512m"
    header = ["Rows", "Rerun, s", "Search, s", "With --where, s"]
    print(markdown_table(header, [measure(args, rows) for rows in args.rows]))
    print(f"\nMedians of {args.runs} runs. {describe_hardware()}")


if __name__ == "__main__":
    main()
