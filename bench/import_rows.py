"""Imports made-up vectors into the embedded store, and compares speed and recall with hnswlib."""

import argparse
import http.client
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import hnswlib
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from hardware import describe_hardware
from imgest_cli import DEFAULT_MODEL, add_imgest_option
from markdown_table import markdown_table
from process_meter import measure

Matrix = NDArray[np.float32]

HEADER = ["Index", "Seconds", "Rows/s", "Recall@10", "Search, ms", "Peak, MB"]
WIDTH = 768
QUERIES = 200
K = 10


def unit(rows: NDArray[np.floating]) -> Matrix:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), dtype=np.float32)


def pictures(random: np.random.Generator, count: int) -> Matrix:
    """Like a photo's, each vector has a part common to all, one of 900 subjects, and details."""
    directions = unit(random.normal(size=(1000, WIDTH)))
    details = random.normal(size=(count, 48)) * 0.3 / np.sqrt(np.arange(1, 49))
    subjects = directions[random.integers(100, 1000, count)]
    return unit(directions[0] + 0.6 * subjects + details.astype(np.float32) @ directions[1:49])


def make_vectors(count: int, share: float, cosine: float) -> tuple[Matrix, Matrix]:
    """Returns rows and queries. That share of the rows are copies of three placeholders."""
    random = np.random.default_rng(1)
    queries, placeholders, rows = np.split(pictures(random, QUERIES + 3 + count), [QUERIES, -count])
    copies = np.flatnonzero(random.random(count) < share)
    noise = unit(random.standard_normal((len(copies), WIDTH), dtype=np.float32))
    rows[copies] = unit(placeholders[copies % 3] + np.float32(np.tan(np.arccos(cosine))) * noise)
    return rows, queries


def recall(rows: Matrix, queries: Matrix, hits: list[list[int]]) -> float:
    """A hit counts if it is as near as the true tenth, since copies tie."""
    found = 0
    for scores, numbers in zip(queries @ rows.T, hits, strict=True):
        found += int(np.sum(scores[numbers] >= np.partition(scores, -K)[-K] - 1e-6))
    return found / K / len(queries)


def search(port: int, query: Matrix) -> list[int]:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    try:
        body = json.dumps({"vector": query.tolist(), "k": K})
        connection.request("POST", "/api/search", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = json.load(response)
    finally:
        connection.close()
    if response.status != 200:
        raise SystemExit(f"A search got {response.status}: {answer}")
    return [int(Path(hit["path"]).name) for hit in answer["hits"]]


def with_imgest(imgest: list[str], rows: Matrix, queries: Matrix, scratch: Path) -> list[str]:
    """The time is the whole process's, with start-up and the check of the file."""
    file = scratch / "rows.parquet"
    keys = [f"/made-up/{number}" for number in range(len(rows))]
    vectors = pa.FixedSizeListArray.from_arrays(rows.ravel(), WIDTH)
    pq.write_table(pa.table({"images": keys, "embedding": vectors}), file, row_group_size=20_000)
    places = [f"--store={scratch / 'store'}", f"--state-dir={scratch / 'state'}", "--json"]
    model = ["--model", DEFAULT_MODEL, "--trust-model"]
    load = measure([*imgest, "import", str(file), *model, *places])
    if json.loads(load.stdout)["rows"] != len(rows):
        raise SystemExit(f"Rows are missing: {load.stdout}")
    with subprocess.Popen(
        [*imgest, "serve", "--port=0", *places], stdout=subprocess.PIPE
    ) as server:
        assert server.stdout
        try:
            port = json.loads(server.stdout.readline())["port"]
            # The first turn warms the server up, and the second is kept.
            for _ in range(2):
                start = time.perf_counter()
                hits = [search(port, query) for query in queries]
                searching = time.perf_counter() - start
        finally:
            server.terminate()
    segments = len(list((scratch / "store").rglob("*.si")))
    figures = cells(len(rows), load.seconds, recall(rows, queries, hits), searching)
    return [f"imgest, in {segments} segments", *figures, f"{load.peak_bytes / 1e6:.0f}"]


def with_hnswlib(rows: Matrix, queries: Matrix) -> list[str]:
    """The time is that of building the index in memory alone."""
    index = hnswlib.Index(space="ip", dim=WIDTH)
    start = time.perf_counter()
    index.init_index(max_elements=len(rows), M=16, ef_construction=200)
    index.add_items(rows, num_threads=len(os.sched_getaffinity(0)))
    seconds = time.perf_counter() - start
    index.set_ef(256)
    start = time.perf_counter()
    hits = index.knn_query(queries, k=K, num_threads=1)[0].tolist()
    searching = time.perf_counter() - start
    return ["hnswlib", *cells(len(rows), seconds, recall(rows, queries, hits), searching), ""]


def cells(count: int, seconds: float, found: float, searching: float) -> list[str]:
    milliseconds = searching * 1000 / QUERIES
    return [f"{seconds:.1f}", f"{count / seconds:.0f}", f"{found:.3f}", f"{milliseconds:.1f}"]


def main() -> None:
    args = parse_arguments()
    os.environ["JAVA_OPTS"] = "-Xmx1g"
    rows, queries = make_vectors(args.rows, args.placeholders, args.cosine)
    with tempfile.TemporaryDirectory() as scratch:
        ours = with_imgest(args.imgest, rows, queries, Path(scratch))
    print(markdown_table(HEADER, [ours, with_hnswlib(rows, queries)]))
    print(f"\n{args.rows} rows. imgest's searches go through HTTP. {describe_hardware()}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000, help="default: %(default)s")
    parser.add_argument(
        "--placeholders",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="the share of rows that are copies of three pictures, such as 0.9 (default: none)",
    )
    parser.add_argument(
        "--cosine",
        type=float,
        default=0.99,
        help="a copy's cosine to its placeholder (default: %(default)s)",
    )
    add_imgest_option(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
