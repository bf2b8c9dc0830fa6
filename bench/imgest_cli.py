"""Drives imgest through its command line, as a user would."""

import argparse
import json
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LAUNCHER = Path(__file__).resolve().parent.parent / "imgest"
DEFAULT_MODEL = "google/siglip-base-patch16-224"


def add_imgest_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--imgest",
        type=shlex.split,
        default=[str(LAUNCHER)],
        metavar="COMMAND",
        help="the command that starts imgest (default: this checkout's launcher)",
    )


def add_release_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--release",
        type=Path,
        metavar="CHECKOUT",
        help="a checkout of an earlier release, which is timed in turn with this one",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        help="a huggingface.co id or a local folder (default: %(default)s)",
    )
    parser.add_argument(
        "--imgest-args",
        type=shlex.split,
        default=[],
        metavar="ARGS",
        help="further options for imgest, as in --imgest-args='--precision fp32'",
    )


@dataclass(frozen=True)
class Imgest:
    command: Sequence[str]
    model: str
    options: Sequence[str] = ()

    def run_command(self, folder: Path, scratch: Path) -> list[str]:
        """Ingests into a store and a state folder under scratch, never the user's own."""
        places = ["--store", str(scratch / "store"), "--state-dir", str(scratch / "state")]
        return self._subcommand("run", str(folder), *places)

    def embed_images(self, folder: Path, scratch: Path) -> dict[Path, list[float]]:
        export = scratch / "rows.jsonl"
        output_of([*self.run_command(folder, scratch), "--export", str(export)])
        rows = json_lines(export.read_text(encoding="utf-8"))
        return {Path(row["images"]): row["embedding"] for row in rows if "images" in row}

    def embed_texts(self, texts: Sequence[str]) -> list[list[float]]:
        lines = json_lines(output_of(self._subcommand("embed", *texts)))
        vectors = {line["text"]: line["embedding"] for line in lines if line["type"] == "vector"}
        return [vectors[text] for text in texts]

    def _subcommand(self, *arguments: str) -> list[str]:
        return [*self.command, *arguments, "--model", self.model, "--json", *self.options]


def json_lines(text: str) -> list[dict[str, Any]]:
    # Not splitlines(), which also breaks at Unicode separators inside a JSON string.
    return [json.loads(line) for line in text.split("\n") if line]


def output_of(command: Sequence[str]) -> str:
    """Returns the command's stdout, or exits with its stderr if it fails."""
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if result.returncode != 0:
        raise failure(command, result.returncode, result.stderr)
    return result.stdout


def failure(command: Sequence[str], exit_code: int, stderr: str) -> SystemExit:
    return SystemExit(f"{shlex.join(command)[:300]} exited with {exit_code}:\n{stderr[-4000:]}")
