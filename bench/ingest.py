"""Times imgest and its peers as whole processes, start-up and model loading included."""

import argparse
import math
import platform
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from contenders import PEERS, Contender, ImgestContender
from hardware import describe_hardware
from image_files import list_images
from imgest_cli import Imgest, add_imgest_option, add_model_options, add_release_option
from markdown_table import markdown_table
from process_meter import Measurement, measure
from working_set import write_working_set

HEADER = [
    "Folder",
    "Files",
    "Program",
    "Shortest run, s",
    "Images/s",
    "Range",
    "Peak MiB",
    "imgest's lead",
]
TRIAL_FILES = 78


def main() -> None:
    args = parse_arguments()
    contenders: list[Contender] = [
        ImgestContender(Imgest(args.imgest, args.model, args.imgest_args)),
        *(PEERS[name](args.model, args.peer_args, args.folders[0]) for name in args.peer or PEERS),
    ]
    if args.release:
        contenders.append(
            ImgestContender(Imgest([str(args.release / "imgest")], args.model), "the release")
        )
    rows = []
    for folder in args.folders:
        rows += benchmark_folder(folder, contenders, args.runs, args.seconds)
    print(markdown_table(HEADER, rows))
    print(f"\n{args.model}; medians of {args.runs} runs; memory is the process tree's PSS.")
    print(describe_hardware())


def benchmark_folder(
    folder: Path, contenders: list[Contender], runs: int, seconds: float
) -> list[list[str]]:
    originals = list_images(folder)
    if not originals:
        raise SystemExit(f"No images in {folder}")
    results: dict[str, list[Measurement]] = {contender.name: [] for contender in contenders}
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as scratch:
        # Having just been written, the working sets are in the page cache.
        sets = {c.name: Path(scratch, c.name) for c in contenders}
        files = {c.name: size_working_set(c, originals, sets[c.name], seconds) for c in contenders}
        for run in range(1, runs + 1):
            # Taking turns spreads any drift in the machine's speed over all contenders.
            for contender in contenders:
                result = run_once(contender, sets[contender.name], files[contender.name])
                results[contender.name].append(result)
                progress = f"{folder}, run {run}: {contender.name} took {result.seconds:.1f} s"
                print(progress, file=sys.stderr)
    return table_rows(folder, files, results)


def size_working_set(
    contender: Contender, originals: list[Path], folder: Path, seconds: float
) -> int:
    """Warms the contender's caches, and writes as many files as keep it busy for that long."""

    def trial(files: int) -> float:
        shutil.rmtree(folder, ignore_errors=True)
        write_working_set(originals, folder, files)
        return run_once(contender, folder, files).seconds

    trial(1)
    start = trial(1)
    files = math.ceil(seconds * TRIAL_FILES / (trial(TRIAL_FILES + 1) - start))
    shutil.rmtree(folder)
    return write_working_set(originals, folder, files)


def run_once(contender: Contender, folder: Path, files: int) -> Measurement:
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as scratch:
        result = measure(contender.command(folder, Path(scratch)))
        embedded = contender.count_embedded(result.stdout, Path(scratch))
    if embedded != files:
        raise SystemExit(f"{contender.name} embedded {embedded} of {files} files")
    return result


def table_rows(
    folder: Path, files: dict[str, int], results: dict[str, list[Measurement]]
) -> list[list[str]]:
    speeds = {name: [files[name] / run.seconds for run in runs] for name, runs in results.items()}
    return [
        [
            folder.resolve().name,
            str(files[name]),
            name,
            f"{min(run.seconds for run in runs):.0f}",
            f"{median(speeds[name]):.2f}",
            f"{min(speeds[name]):.2f}-{max(speeds[name]):.2f}",
            f"{median(run.peak_bytes for run in runs) / 2**20:.0f}",
            f"{median(speeds['imgest']) / median(speeds[name]):.2f}x",
        ]
        for name, runs in results.items()
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    parser.add_argument(
        "--seconds",
        type=float,
        default=35,
        help="of work in each run, after start-up (default: %(default)s)",
    )
    parser.add_argument("--peer", action="append", choices=PEERS, help="default: all of them")
    parser.add_argument(
        "--peer-args",
        type=shlex.split,
        default=[],
        metavar="ARGS",
        help="further options for the peers, as in --peer-args='--batch-size 8 --workers 1'",
    )
    add_model_options(parser)
    add_imgest_option(parser)
    add_release_option(parser)
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if platform.system() != "Linux":
        parser.error("only Linux reports PSS, which the memory figures need")
    return args


if __name__ == "__main__":
    main()
