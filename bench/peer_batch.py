"""Searches or labels an .npy of vectors by many texts, with transformers and numpy."""

import argparse
from pathlib import Path

import numpy as np
import torch
import transformers

BATCH_SIZE = 32
CONTEXT = 64
ROWS_AT_ONCE = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["search", "classify"])
    parser.add_argument("model")
    parser.add_argument("vectors", type=Path)
    parser.add_argument("lines", type=Path)
    args = parser.parse_args()
    lines = args.lines.read_text().splitlines()
    texts = lines if args.job == "search" else [f"a photo of a {line}." for line in lines]
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.model)
    tower = transformers.SiglipTextModel.from_pretrained(args.model)
    ids = tokenizer(texts, padding="max_length", max_length=CONTEXT, return_tensors="pt").input_ids
    with torch.inference_mode():
        pooled = torch.cat([tower(input_ids=part).pooler_output for part in ids.split(BATCH_SIZE)])
    queries = torch.nn.functional.normalize(pooled).numpy()
    rows = np.load(args.vectors, mmap_mode="r")
    if args.job == "search":
        for line, scores in zip(lines, queries @ rows.T, strict=True):
            for row in sorted(np.argpartition(-scores, 10)[:10], key=lambda row: -scores[row]):
                print(f"{line}\t{scores[row]:.4f}\t{row}")
    else:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            for row, scores in enumerate(rows[start : start + ROWS_AT_ONCE] @ queries.T, start):
                print(f"{scores.max():.4f}\t{lines[scores.argmax()]}\t{row}")


if __name__ == "__main__":
    main()
