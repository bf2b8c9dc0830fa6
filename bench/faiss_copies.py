"""Shows what copies of one vector do to Faiss's HNSW index, which Apache Doris uses.

Needs `pip install faiss-cpu`. It prints how many of 500 distinct vectors find themselves, with and
without the exact search that imgest sends when an answer holds a run of copies. Then it prints how
often that rule fires on a large table without copies.
"""

import faiss
import numpy as np

DIMENSIONS = 128
PHOTOS = 500
COPIES = 4500
ORDINARY_ROWS = 50_000

# The same as in CopyTrap.java.
RUN = 32
CLOSENESS = 5e-4


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)


def indexed(rows: np.ndarray) -> faiss.IndexHNSWFlat:
    index = faiss.IndexHNSWFlat(DIMENSIONS, 32, faiss.METRIC_INNER_PRODUCT)
    index.hnsw.efConstruction = 200
    index.add(rows)
    return index


def search(
    index: faiss.IndexHNSWFlat, queries: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Returns each query's best score, and whether its answer holds a run of copies."""
    index.hnsw.efSearch = max(128, k + RUN)
    scores, rows = index.search(queries, k + RUN)
    scores = np.where(rows < 0, np.nan, scores)
    ranks = np.arange(1, k + 2)
    spans = scores[:, : k + 1] - scores[:, RUN - 1 :]
    flat = spans < CLOSENESS * np.log((ranks + RUN - 1) / ranks)
    return scores[:, 0], np.asarray(flat.any(axis=1))


def found(seed: int, copies: int, noise: float) -> tuple[int, int, int]:
    """Returns how many photos find themselves without and with the rule, and how often it fires."""
    random = np.random.default_rng(seed)
    # Vectors of real pictures share a direction, and a placeholder lies near it.
    centre = random.normal(size=DIMENSIONS)
    photos = unit(centre + random.normal(size=(PHOTOS, DIMENSIONS)))
    placeholder = unit(centre + 0.5 * random.normal(size=DIMENSIONS))
    rows = np.vstack([photos, unit(placeholder + noise * random.normal(size=(copies, DIMENSIONS)))])
    best, fired = search(indexed(rows[random.permutation(len(rows))]), photos, 10)
    return int((best > 0.9999).sum()), int(((best > 0.9999) | fired).sum()), int(fired.sum())


def false_alarms() -> None:
    random = np.random.default_rng(0)
    centre = random.normal(size=DIMENSIONS)
    rows = unit(centre + random.normal(size=(ORDINARY_ROWS, DIMENSIONS)))
    index = indexed(rows)
    # A text lies far from all pictures, so its scores lie closer: here a sixth as far apart.
    for name, scale in (("pictures", 1), ("texts", 1 / 6)):
        fired = {k: int(search(index, rows[:PHOTOS] * scale, k)[1].sum()) for k in (10, 100, 1000)}
        print(f"no copies, {name}: fired, by k", fired)


def main() -> None:
    faiss.omp_set_num_threads(1)
    print("copies, noise: (found by the index, found with the rule, fired) for each seed")
    for copies, noise in ((0, 0), (COPIES, 0), (COPIES, 1e-3), (COPIES, 1e-2)):
        print(copies, noise, [found(seed, copies, noise) for seed in range(3)], flush=True)
    false_alarms()


if __name__ == "__main__":
    main()
