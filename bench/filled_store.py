"""Makes large embedded stores without inference."""

from pathlib import Path

from imgest_cli import LAUNCHER, output_of

PROJECT = LAUNCHER.parent


def fill_store(store: Path, model: str, rows: int | Path, checkout: Path = PROJECT) -> None:
    """Gives a row to each file of a folder, or makes up that many. An existing store is kept."""
    if store.exists():
        return
    output_of([str(checkout / "imgest"), "--version"])
    source = checkout / "ingest-testkit/src/main/java/imgest/testkit/FillStore.java"
    libraries = checkout / "ingest-cli/target/dist/imgest/lib/*"
    partial = store.with_suffix(".part")
    output_of(["java", "-cp", str(libraries), str(source), str(partial), model, str(rows)])
    partial.replace(store)
