"""Times the same photos from a folder, tars, Parquet and a slow web server on loopback."""

import argparse
import shutil
import tarfile
import tempfile
import threading
import time
from collections.abc import Iterable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import pyarrow as pa
import pyarrow.parquet as pq

from hardware import describe_hardware
from image_files import list_images
from imgest_cli import Imgest, add_imgest_option, add_model_options, json_lines
from markdown_table import markdown_table
from process_meter import Measurement, measure
from working_set import write_working_set

DELAY_SECONDS = 0.05
ROWS_A_GROUP = 100


class SlowFiles(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        time.sleep(DELAY_SECONDS)
        super().do_GET()

    def log_message(self, *_: object) -> None:
        """Keeps requests out of the output."""


def write_tars(files: list[Path], folder: Path, shards: int) -> Path:
    folder.mkdir()
    caption = folder.with_suffix(".txt")
    caption.write_text("a caption")
    for shard in range(shards):
        with tarfile.open(folder / f"{shard}.tar", "w") as tar:
            for file in files[shard::shards]:
                tar.add(file, file.name)
                tar.add(caption, f"{file.stem}.txt")
    return folder


def write_parquet(files: list[Path], path: Path) -> Path:
    images = [{"bytes": file.read_bytes(), "path": file.name} for file in files]
    pq.write_table(pa.table({"image": images}), path, row_group_size=ROWS_A_GROUP)
    return path


def write_urls(files: list[Path], path: Path, port: int) -> Path:
    path.write_text("image\n" + "".join(f"http://127.0.0.1:{port}/{f.name}\n" for f in files))
    return path


def run_once(imgest: Imgest, source: Path, options: list[str], files: int) -> Measurement:
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as scratch:
        result = measure([*imgest.run_command(source, Path(scratch)), *options])
    if json_lines(result.stdout)[-1]["embedded"] != files:
        raise SystemExit(f"The run over {source} did not embed {files} pictures")
    return result


def main() -> None:
    args = parse_arguments()
    imgest = Imgest(args.imgest, args.model, args.imgest_args)
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as temporary:
        scratch = Path(temporary)
        loose = scratch / "loose"
        write_working_set(list_images(args.folder), loose, args.files)
        files = list_images(loose)
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SlowFiles, directory=str(loose)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        table = ["--image-column", "image"]
        sources = {
            "folder": (loose, []),
            "tar": (write_tars(files, scratch / "tars", args.shards), ["--media", "archives"]),
            "parquet": (write_parquet(files, scratch / "images.parquet"), table),
            "urls": (
                write_urls(files, scratch / "urls.csv", server.server_port),
                [*table, "--allow-private-urls"],
            ),
        }
        chosen = {name: sources[name] for name in args.source or sources}
        # One picture compiles the model, which the timed runs then find in the cache.
        run_once(imgest, Path(shutil.copy(files[0], scratch)), [], 1)
        turns = [
            [run_once(imgest, *source, args.files) for source in chosen.values()]
            for _ in range(args.runs)
        ]
    print(markdown_table(["Source", "Images/s", "Range", "Peak MiB"], rows(chosen, turns, args)))
    print(f"\n{args.files} pictures; medians of {args.runs} runs. {describe_hardware()}")


def rows(
    names: Iterable[str], turns: list[list[Measurement]], args: argparse.Namespace
) -> list[list[str]]:
    table = []
    for name, runs in zip(names, zip(*turns, strict=True), strict=True):
        rates = [args.files / run.seconds for run in runs]
        memory = median(run.peak_bytes for run in runs) / 2**20
        spread = f"{min(rates):.2f}-{max(rates):.2f}"
        table.append([name, f"{median(rates):.2f}", spread, f"{memory:.0f}"])
    return table


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=400, help="default: %(default)s")
    parser.add_argument("--shards", type=int, default=4, help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--source", action="append", choices=["folder", "tar", "parquet", "urls"])
    add_model_options(parser)
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
