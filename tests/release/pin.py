"""Pins a release: fills tests/release/VERSION with what every later one must still honour.

usage: python3 tests/release/pin.py BUILD

The folder must hold the release's pipeline.yaml, its input, and the source of a plugin.
This adds the results of that pipeline, the ABI and the names in use.
"""

import shutil
import sys
from pathlib import Path

import abi
import interface

# Stands for the release's folder in the absolute paths that a results folder records.
PLACE = "/release"


def store_results(kedge: Path, folder: Path) -> None:
    results = folder / "results"
    shutil.rmtree(results, ignore_errors=True)
    interface.output(kedge, "run", folder / "pipeline.yaml", "--out", results, "--no-cache")
    (results / "report.html").unlink()  # nothing reads it, and `kedge report` writes it again
    for path in results / "pipeline.yaml", results / "results.json":
        path.write_text(path.read_text("utf-8").replace(str(folder), PLACE), "utf-8")


def main(build: Path) -> None:
    version = interface.output(build / "kedge", "--version").split()[1]
    folder = Path(__file__).resolve().parent / version
    store_results(build / "kedge", folder)
    (folder / "abi.c").write_text(abi.pinned(version), "utf-8")
    (folder / "names.txt").write_text("\n".join(interface.names(build)) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
