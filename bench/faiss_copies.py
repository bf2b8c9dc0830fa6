"""Shows what copies of one vector do to Faiss's HNSW index, which Apache Doris uses.

Needs `pip install faiss-cpu`. It prints how many of 500 distinct vectors find themselves.
"""

import faiss
import numpy as np

DIMENSIONS = 128
PHOTOS = 500
COPIES = 4500


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), dtype=np.float32)


def found(seed: int, copies: int, noise: float) -> dict[int, int]:
    """Returns how many photos find themselves, by ef_search."""
    random = np.random.default_rng(seed)
    # Vectors of real pictures share a direction, and a placeholder lies near it.
    centre = random.normal(size=DIMENSIONS)
    photos = unit(centre + random.normal(size=(PHOTOS, DIMENSIONS)))
    placeholder = unit(centre + 0.5 * random.normal(size=DIMENSIONS))
    rows = np.vstack([photos, unit(placeholder + noise * random.normal(size=(copies, DIMENSIONS)))])
    index = faiss.IndexHNSWFlat(DIMENSIONS, 32, faiss.METRIC_INNER_PRODUCT)
    index.hnsw.efConstruction = 200
    index.add(rows[random.permutation(len(rows))])
    counts = {}
    for breadth in (128, 1024):
        index.hnsw.efSearch = breadth
        scores, _ = index.search(photos, 10)
        counts[breadth] = int((scores[:, 0] > 0.9999).sum())
    return counts


def main() -> None:
    faiss.omp_set_num_threads(1)
    for name, copies, noise in (("none", 0, 0), ("equal", COPIES, 0), ("near", COPIES, 1e-3)):
        print(name, [found(seed, copies, noise) for seed in range(3)])


if __name__ == "__main__":
    main()
