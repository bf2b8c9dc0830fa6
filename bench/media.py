"""Times imgest and peer_media.py in turn, on a folder of videos or of PDFs."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

import av

from hardware import describe_hardware
from imgest_cli import DEFAULT_MODEL, Imgest, add_imgest_option, json_lines
from markdown_table import markdown_table
from openvino_export import float_export
from process_meter import Measurement, measure

PEER = Path(__file__).resolve().parent / "peer_media.py"


def run_once(name: str, args: argparse.Namespace) -> Measurement:
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as scratch:
        if name == "imgest":
            imgest = Imgest(args.imgest, DEFAULT_MODEL, ["--media", "video,documents"])
            return measure(imgest.run_command(args.folder, Path(scratch)))
        files = ["--export", str(float_export(DEFAULT_MODEL)), "--output", f"{scratch}/rows.npz"]
        return measure([sys.executable, str(PEER), str(args.folder), *files])


def hours_of(path: Path) -> float:
    with av.open(str(path)) as video:
        return float(video.duration / av.time_base / 3600)


def main() -> None:
    args = parse_arguments()
    hours = sum(hours_of(path) for path in args.folder.iterdir() if path.suffix != ".pdf")
    names = ["imgest", "script"]
    turns = [[run_once(name, args) for name in names] for _ in range(args.warm_up + args.runs)]
    table = []
    for name, runs in zip(names, zip(*turns[args.warm_up :], strict=True), strict=True):
        rows = json_lines(runs[0].stdout)[-1]["rows"]
        seconds = [run.seconds for run in runs]
        rate = 3600 * hours / median(seconds) if hours else 60 * rows / median(seconds)
        spread = f"{min(seconds):.1f}-{max(seconds):.1f}"
        memory = median(run.peak_bytes for run in runs) / 2**20
        table.append([name, f"{rate:.1f}", str(rows), spread, f"{memory:.0f}"])
    unit = "Hours of video an hour" if hours else "Pages a minute"
    print(markdown_table(["", unit, "Rows", "Seconds", "Peak MiB"], table))
    print(f"\nMedians of {args.runs} runs. {describe_hardware()}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="only videos, or only PDFs")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--warm-up", type=int, default=1, help="untimed runs, which fill caches")
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
