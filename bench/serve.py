"""Times searches of `imgest serve` under many clients, idle and in the middle of an ingest."""

import argparse
import http.client
import itertools
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles
from typing import Any
from urllib.parse import urlencode

from filled_store import fill_store
from hardware import describe_hardware
from image_files import list_images
from imgest_cli import DEFAULT_MODEL, add_imgest_option
from markdown_table import markdown_table
from working_set import write_working_set

HEADER = ["Search", "Worker", "p50, ms", "p99, ms", "Searches/s", "Images/s"]

# More than the worker can embed while the searches are timed.
BACKLOG = 3000


@dataclass(frozen=True)
class Service:
    """How the worker did under one load."""

    median_ms: float
    p99_ms: float
    searches_a_second: float
    images_a_second: float

    def cells(self) -> list[str]:
        times = [f"{self.median_ms:.0f}", f"{self.p99_ms:.0f}"]
        return [*times, f"{self.searches_a_second:.1f}", f"{self.images_a_second:.1f}"]


def ask(port: int, route: str) -> tuple[int, Any]:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    try:
        connection.request("GET", route)
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()


def wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("The worker did not get there in ten minutes")
        time.sleep(0.2)


@contextmanager
def worker(imgest: list[str], scratch: Path) -> Iterator[int]:
    places = [f"--{name}={scratch / name}" for name in ("watch", "store", "state-dir")]
    command = [*imgest, "serve", "--port=0", "--json", *places]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            port = json.loads(process.stdout.readline())["port"]
            wait_for(lambda: ask(port, "/readyz")[0] == 200)
            yield port
        finally:
            process.terminate()
            process.communicate()


def files_done(port: int) -> int:
    run_id = ask(port, "/api/status")[1]["run_id"]
    return int(ask(port, f"/api/runs/{run_id}")[1]["done"]) if run_id else 0


def load(port: int, query: Callable[[], dict[str, str]], clients: int, seconds: float) -> Service:
    """Each client asks again as soon as it has its answer."""
    done, start = files_done(port), time.perf_counter()

    def client(_: int) -> list[float]:
        times = []
        while (sent := time.perf_counter()) < start + seconds:
            status, answer = ask(port, "/api/search?" + urlencode(query()))
            if status != 200 or len(answer["hits"]) != 10:
                raise SystemExit(f"A search got {status}: {answer}")
            times.append(1000 * (time.perf_counter() - sent))
        return times

    with ThreadPoolExecutor(clients) as pool:
        times = list(itertools.chain.from_iterable(pool.map(client, range(clients))))
    elapsed = time.perf_counter() - start
    percentiles = quantiles(times, n=100, method="inclusive")
    embedded = files_done(port) - done
    return Service(percentiles[49], percentiles[98], len(times) / elapsed, embedded / elapsed)


def main() -> None:
    args = parse_arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    filled = args.work / f"search-{args.rows}"
    fill_store(filled, DEFAULT_MODEL, args.rows)
    with tempfile.TemporaryDirectory(prefix="imgest-bench-") as temporary:
        scratch = Path(temporary)
        shutil.copytree(filled, scratch / "store")
        (scratch / "watch").mkdir()
        write_working_set(list_images(args.photos), scratch / "backlog", BACKLOG)
        with worker(args.imgest, scratch) as port:
            paths = [row["path"] for row in ask(port, "/api/rows?limit=500")[1]["rows"]]
            numbers = itertools.count()
            queries = {
                "by a stored path": lambda: {"path": paths[next(numbers) % len(paths)]},
                "by a new text": lambda: {"text": f"a dog on beach number {next(numbers)}"},
            }
            load(port, queries["by a stored path"], args.clients, args.seconds)
            rows = []
            for phase in ("idle", "ingesting"):
                if phase == "ingesting":
                    (scratch / "backlog").rename(scratch / "watch" / "backlog")
                    wait_for(lambda: files_done(port) > 50)
                for name, query in queries.items():
                    rows.append(
                        [name, phase, *load(port, query, args.clients, args.seconds).cells()]
                    )
            if not files_done(port):
                raise SystemExit("The ingest ended before the searches did. Lower --seconds.")
    print(markdown_table(HEADER, rows))
    print(f"\n{args.rows} rows, {args.clients} clients. {describe_hardware()}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder in which the store is made, and kept")
    parser.add_argument("photos", type=Path, help="the pictures to ingest meanwhile")
    parser.add_argument("--rows", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--clients", type=int, default=32, help="default: %(default)s")
    parser.add_argument("--seconds", type=float, default=20, help="default: %(default)s")
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
