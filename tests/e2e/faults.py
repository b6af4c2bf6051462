"""Whole pipelines with an allocation refused or the disk full, at any point.

Each must end with the undisturbed results, or with a message and the earlier results intact. The
suite tries a seeded sample of the points, and FAULTS=all every one. tests/lib/faults.c causes them.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

from harness import BUILD, KEDGE, cases, kedge, main, read_lines, test, write
from steps import leftovers, snapshot

SHIM = BUILD / "tests/lib/.libs/faults.so"
EVERY_POINT = os.environ.get("FAULTS") == "all"
TIMED = {"runs.tsv", "metrics.tsv", "results.json", "report.html"}
EARLIER = {"results.json": b'{"format": "kedge-results", "version": 1, "files": ["results.json"]}'}

THEMES = [[f"{start}{end}" for end in "ab ac ad ef eg ib ic od".split()] for start in "bcd"]
CHANCE = random.Random(1)
TEXT = "".join(
    " ".join(CHANCE.choices(THEMES[i % 3], k=8) + CHANCE.choices(THEMES[i % 2], k=2)) + "\n"
    for i in range(150)
)
FIT = "fit - --topics 3 --set cooccur.passes=2 --set rectify.iterations=2 --set refine.iterations=2"

FULL = """
params: {topics: 3}
stages:
  read: {use: read.synthetic, documents: 80, words: 30, length: 20, planted: 3}
  split: {use: prep.split}
  cooccur: {use: cooccur.full}
  rectify: {use: rectify.ap, iterations: 1}
  matrix: {use: write.npy}
  factor: {use: factor.aw}
  compress: {use: cooccur.compress}
  vectors: {use: write.vectors}
  plane: {use: eval.plane}
  infer: {use: infer.spi}
  intrinsic: {use: eval.intrinsic}
  coherence: {use: eval.coherence}
  heldout: {use: eval.heldout}
  match: {use: eval.match, in: {reference: read}}
  labels: {use: eval.labels, in: {reference: read}}
  uci: {use: write.uci}
  mallet: {use: write.mallet}
  vis: {use: write.ldavis}
"""

SWEEP = """
params: {topics: 3}
stages:
  read: {use: read.synthetic, documents: 80, words: 30, length: 20, planted: 3}
  cooccur: {use: cooccur.lowrank, passes: 1}
  rectify: {use: rectify.palm, iterations: 1}
  factor: {use: factor.law}
  infer: {use: infer.padd, iterations: 1}
sweep: {seed: [1, 2]}
"""

SPILL = """
stages:
  read: {use: read.synthetic, documents: 2000, words: 100, length: 40, planted: 2}
  cooccur: {use: cooccur.full}
  factor: {use: factor.aw, topics: 2}
"""

COMMANDS = {
    "text": FIT,
    "full matrix": "run full.yaml --no-cache",
    "cached sweep": "run sweep.yaml --set infer.iterations=2",
    "spilling": "run spill.yaml --no-cache --memory 1500k",
}


def prepare():
    for name, pipeline in ("full", FULL), ("sweep", SWEEP), ("spill", SPILL):
        write(f"{name}.yaml", pipeline)
    Path("tmp").mkdir()
    Path("warm").mkdir()


def attempt(command, **fault):
    """Runs the command over earlier results, and with the cache as it is in the folder `warm`."""
    for folder in "out", "cache":
        shutil.rmtree(folder, ignore_errors=True)
    write("out/results.json", EARLIER["results.json"])
    shutil.copytree("warm", "cache")
    environment = {
        **os.environ,
        **{f"FAULT_{name.upper()}": str(value) for name, value in fault.items()},
        "LD_PRELOAD": f"{os.environ.get('FAULTS_PRELOAD', '')} {SHIM}",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "G_SLICE": "always-malloc",
        "KEDGE_CACHE": "cache",
        "TMPDIR": "tmp",
    }
    arguments = [KEDGE, *command.split(), "--out", "out", "--threads", "1"]
    return subprocess.run(
        arguments, input=TEXT, capture_output=True, encoding="utf-8", env=environment, timeout=120
    )


def untimed(files):
    return {name: name in TIMED or content for name, content in files.items()}


def check(done, expected, cause):
    assert done.returncode in (0, 1) and "Sanitizer" not in done.stderr, done.returncode
    assert not leftovers() and not os.listdir("tmp") and not list(Path("cache").glob("*.kedge-*"))
    files = snapshot("out")
    if done.returncode == 1:
        assert cause in done.stderr.split("kedge: ")[-1]
    if done.returncode == 0 or files != EARLIER:
        if "report.html: left out" in done.stderr:
            files["report.html"] = b""
        assert untimed(files) == untimed(expected)


def place_of(path):
    return next((part for part in Path(path).parts if part in ("cache", "tmp")), "results")


def try_points(name, kind, cause, sample):
    """Tries `sample` points for each place, and returns the places."""
    prepare()
    command = COMMANDS[name]
    if name == "cached sweep":
        kedge("run", "sweep.yaml", env={"KEDGE_CACHE": "warm"})
    undisturbed = attempt(command, kind=kind, log="points")
    assert undisturbed.returncode == 0, undisturbed.stderr
    expected = snapshot("out")

    places = {}
    for number, path in enumerate(read_lines("points"), 1):
        places.setdefault(place_of(path.removeprefix(os.getcwd())), []).append(number)
    noticed = 0
    for points in places.values():
        chosen = (
            points if EVERY_POINT else random.Random(0).sample(points, min(sample, len(points)))
        )
        for point in chosen:
            # A disk that has room again at once shows the errors that nobody looked at.
            for last in {point, sys.maxsize if kind == "disk" else point}:
                done = attempt(command, kind=kind, first=point, last=last)
                try:
                    check(done, expected, cause)
                except AssertionError as error:
                    raise AssertionError(f"failing {point} to {last}:\n{done.stderr}") from error
                noticed += cause in done.stderr
    print(f"# {sum(map(len, places.values()))} points; {noticed} runs told of the fault")
    assert noticed
    return set(places)


@cases("text", "full matrix", "cached sweep")
def a_refused_allocation_costs_only_the_run(name):
    try_points(name, "memory", "of memory", sample=25)


@cases(
    ("text", {"results", "cache", "tmp"}),
    ("full matrix", {"results"}),
    ("spilling", {"results", "tmp"}),
)
def a_full_disk_costs_only_the_run(name, places):
    assert try_points(name, "disk", "No space left on device", sample=4) == places


@test
def a_full_standard_output_is_an_error():
    write("new.txt", TEXT)
    for command in (
        f"{FIT} --out out",
        "infer out new.txt",
        "topics out",
        "compare out --format json",
        "report out --out -",
        "check out/pipeline.yaml",
        "plugins",
    ):
        with open("/dev/full", "wb") as full:
            done = subprocess.run(
                [KEDGE, *command.split()],
                input=TEXT,
                stdout=full,
                stderr=subprocess.PIPE,
                text=True,
            )
        assert done.returncode == 1, command
        assert "standard output: No space left on device" in done.stderr, done.stderr


main()
