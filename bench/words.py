"""Measures nDCG@10 of imgest's search by words, on Cranfield and XQuAD."""

import argparse
import json
import math
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

import requests

from imgest_cli import LAUNCHER, Imgest, add_imgest_option, output_of
from markdown_table import markdown_table

# The texts ride on a table whose rows all show this picture, so a tiny model will do.
PICTURE = LAUNCHER.parent / "examples" / "images" / "house.png"
MODEL = LAUNCHER.parent / "fixtures" / "checkpoints" / "siglip"


@dataclass(frozen=True)
class Collection:
    texts: dict[str, str]
    # Each query, with the ids of the texts that answer it.
    queries: list[tuple[str, set[str]]]


def cranfield(folder: Path) -> Collection:
    def elements(name: str, tag: str) -> list[ElementTree.Element]:
        body = (folder / name).read_text().split("?>")[-1]
        return list(ElementTree.fromstring(f"<all>{body}</all>").iter(tag))

    relevant = defaultdict(set)
    for line in (folder / "cranqrel.trec.txt").read_text().splitlines():
        query, _, text, grade = line.split()
        if int(grade) > 0:
            relevant[int(query)].add(text)
    documents = elements("cran.all.1400.xml", "doc")
    texts = {each.findtext("docno", "").strip(): each.findtext("text", "") for each in documents}
    titles = [each.findtext("title", "") for each in elements("cran.qry.xml", "top")]
    return Collection(texts, [(title, relevant[n]) for n, title in enumerate(titles, 1)])


def xquad(file: Path) -> Collection:
    articles = json.loads(file.read_text(encoding="utf-8"))["data"]
    paragraphs = list(enumerate(each for article in articles for each in article["paragraphs"]))
    return Collection(
        {str(n): each["context"] for n, each in paragraphs},
        [(asked["question"], {str(n)}) for n, each in paragraphs for asked in each["qas"]],
    )


def ndcg(found: list[str], relevant: set[str]) -> float:
    gained = sum(1 / math.log2(rank + 2) for rank, each in enumerate(found) if each in relevant)
    return gained / sum(1 / math.log2(rank + 2) for rank in range(min(10, len(relevant))))


def score(collection: Collection, command: list[str], scratch: Path) -> float:
    table = scratch / "texts.jsonl"
    # An id is text too, and must not pass for a number in a query.
    rows = [{"id": f"x{n}x", "image": str(PICTURE), "text": t} for n, t in collection.texts.items()]
    table.write_text("".join(json.dumps(row) + "\n" for row in rows))
    imgest = Imgest(command, str(MODEL), ["--image-column", "image", "--id-column", "id"])
    output_of(imgest.run_command(table, scratch))
    places = ["--store", str(scratch / "store"), "--state-dir", str(scratch / "state")]
    serve = [*command, "serve", "--port", "0", "--json", *places]
    with subprocess.Popen(serve, stdout=subprocess.PIPE) as server, requests.Session() as client:
        try:
            assert server.stdout is not None
            url = json.loads(server.stdout.readline())["url"] + "api/search"
            scores = []
            for text, relevant in collection.queries:
                hits = client.post(url, json={"text": text, "words": True}).json()["hits"]
                scores.append(ndcg([hit["id"].strip("x") for hit in hits], relevant))
            return mean(scores)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds cranfield/ and xquad/")
    add_imgest_option(parser)
    args = parser.parse_args()
    collections = {
        "Cranfield": cranfield(args.folder / "cranfield"),
        "XQuAD, English": xquad(args.folder / "xquad" / "xquad.en.json"),
        "XQuAD, Chinese": xquad(args.folder / "xquad" / "xquad.zh.json"),
    }
    table = []
    for name, collection in collections.items():
        with tempfile.TemporaryDirectory(prefix="imgest-bench-") as scratch:
            result = score(collection, args.imgest, Path(scratch))
        table.append([name, str(len(collection.queries)), f"{result:.3f}"])
    print(markdown_table(["Collection", "Queries", "nDCG@10"], table))


if __name__ == "__main__":
    main()
