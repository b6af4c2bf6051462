"""The cooccur plugins against NumPy, at any number of threads and within any memory."""

import numpy as np
from harness import cases, kedge, main, metrics, refusal, run, test, write
from matrices import psd_factor, relative_error
from ranks import run_ranks

READ = """
stages:
  read: {use: read.mtx, path: counts.mtx}
"""
LOWRANK = READ + "  cooccur: {use: cooccur.lowrank, topics: 6}\n"
FULL = READ + "  cooccur: {use: cooccur.full}\n"
WRITE = "  write: {use: write.npy}\n"
COMPRESS = "  compress: {use: cooccur.compress, topics: 6}\n"
FACTOR = "  factor: {use: factor.law, topics: 6}\n"


def save(counts):
    cells = np.argwhere(counts)
    entries = "".join(f"{i + 1} {j + 1} {counts[i, j]}\n" for i, j in cells)
    shape = f"{counts.shape[0]} {counts.shape[1]} {len(cells)}"
    write("counts.mtx", f"%%MatrixMarket matrix coordinate real general\n{shape}\n{entries}")
    return counts


def random_counts(words):
    """Eight topics, with an empty document, one of one token, an unused word and twin words."""
    rng = np.random.default_rng(words)
    topics = rng.dirichlet(np.full(words, 0.1), 8)
    shares = rng.dirichlet(np.full(8, 0.2), 400)
    counts = rng.poisson(shares @ topics * rng.integers(5, 80, (400, 1)))
    counts[:2] = counts[:, 3] = 0
    counts[1, 0] = 1
    counts[:, 5] = counts[:, 4]
    return save(counts)


def cooccurrence(counts, weighting="documents"):
    h = counts[counts.sum(axis=1) >= 2].astype(float)
    n = h.sum(axis=1)
    w = 1 / (n - 1) / (n if weighting == "documents" else 1)
    c = (h.T * w) @ h - np.diag(w @ h)
    return c / c.sum()


def truncated(c, rank):
    y = psd_factor(c, rank)
    return y @ y.T


def written(pipeline, *arguments):
    return np.load(
        run(pipeline + WRITE, "--no-cache", *arguments) / "runs/default/write/matrix.npy"
    )


@cases("documents", "tokens")
def the_full_matrix_is_the_definition(weighting):
    expected = cooccurrence(random_counts(150), weighting)
    c = written(FULL, "--set", f"cooccur.weighting={weighting}")
    assert np.allclose(c, expected, rtol=1e-6, atol=1e-15)
    assert np.array_equal(c, c.T)


@cases(
    ("documents, by LAPACK", "documents", 40),
    ("documents", "documents", 300),
    ("tokens", "tokens", 300),
)
def the_factor_holds_the_largest_eigenpairs(_, weighting, words):
    expected = truncated(cooccurrence(random_counts(words), weighting), 6)
    y = written(LOWRANK, "--set", f"cooccur.weighting={weighting}")
    assert y.shape == (words, 6)
    assert relative_error(y @ y.T, expected) < 1e-4
    assert not y[3].any()


@test
def more_passes_give_a_better_factor():
    expected = truncated(cooccurrence(random_counts(300)), 6)
    factors = [written(LOWRANK, "--set", f"cooccur.passes={passes}") for passes in (2, 3, 5)]
    errors = [relative_error(y @ y.T, expected) for y in factors]
    assert errors[0] > 3 * errors[1] > 9 * errors[2]


@test
def compressing_and_expanding_truncate_the_matrix():
    expected = truncated(cooccurrence(random_counts(300)), 6)
    c = written(FULL + COMPRESS + "  expand: {use: cooccur.expand}\n")
    assert relative_error(c, expected) < 1e-5


@test
def a_sweep_over_topics_can_share_one_wide_factor():
    pipeline = """
params: {topics: 3}
stages:
  read: {use: read.synthetic, planted: 6}
  cooccur: {use: cooccur.lowrank}
  rectify: {use: rectify.enn}
  factor: {use: factor.law}
variants:
  own: {}
  wide: {cooccur: {topics: 400}}
sweep:
  topics: [3, 5]
"""
    runs = run(pipeline) / "runs"
    for topics in 3, 5:
        own, wide = (
            np.load(runs / f"{variant},topics={topics}/model/topics.npy")
            for variant in ("own", "wide")
        )
        assert len(wide) == topics and relative_error(wide, own) < 1e-3


@test
def only_active_documents_count():
    counts = random_counts(60)
    curated = READ + "  curate: {use: prep.curate, score: frequency, min_tokens: 30}\n"
    c = written(curated + "  cooccur: {use: cooccur.full}\n")
    expected = cooccurrence(counts[counts.sum(axis=1) >= 30])
    assert np.isclose(np.linalg.norm(c), np.linalg.norm(expected), rtol=1e-6)
    y = written(curated + "  cooccur: {use: cooccur.lowrank, topics: 6}\n")
    assert relative_error(y @ y.T, truncated(c, 6)) < 1e-4


@cases(("lowrank", LOWRANK + FACTOR), ("compress", FULL + COMPRESS + WRITE))
def too_many_topics_are_refused_with_the_number_possible(_, pipeline):
    for words in 4, 400:
        counts = np.zeros((30, words))
        counts[:15, :2] = counts[15:, 2:4] = 3
        save(counts)
        values = np.linalg.eigvalsh(cooccurrence(counts))
        assert (values > 1e-9).sum() == 2
        assert "at most 2 topics, not 6" in refusal(pipeline)


@test
def only_columns_beyond_the_rank_are_zero_however_few_the_passes():
    counts = save(random_counts(600)[:60])
    values = np.linalg.eigvalsh(cooccurrence(counts))
    possible = (values > 1e-6 * values[-1]).sum()
    hasty = "--set", "cooccur.passes=2", "--set"
    assert written(LOWRANK, *hasty, f"cooccur.topics={possible}").any(axis=0).all()
    y = written(LOWRANK, *hasty, "cooccur.topics=70")
    assert y.shape[1] == 70 and list(np.flatnonzero(y.any(axis=0))) == list(range(possible))
    said = kedge("run", "pipeline.yaml", *hasty, "cooccur.topics=70").stderr
    assert f"only {possible} of the factor's 70 columns" in said


@cases(("lowrank", LOWRANK), ("full", FULL))
def counts_that_cannot_be_used_are_explained(_, pipeline):
    pipeline = pipeline.replace("topics: 6", "topics: 1") + WRITE
    save(np.eye(5))
    assert "no document has two tokens" in refusal(pipeline)
    save(np.full((5, 5), 0.5))
    assert "25 of these are below 1" in refusal(pipeline)
    save(np.full((5, 5), 1.5))
    assert "25 of these are fractional" in kedge("run", write("p.yaml", pipeline)).stderr


@cases(("full", FULL), ("expand", LOWRANK + "  expand: {use: cooccur.expand}\n"))
def a_matrix_that_will_not_fit_is_refused(_, pipeline):
    counts = np.zeros((12, 10000))
    counts[range(12), range(12)] = counts[0, -1] = 2
    save(counts)
    said = refusal(pipeline + WRITE, "--memory", "100M")
    assert "10000 words needs 400" in said and "cooccur.lowrank" in said, said


@cases("lowrank", "full")
def the_bits_depend_on_neither_threads_nor_memory(builder):
    pipeline = f"""
params: {{topics: 6}}
stages:
  read: {{use: read.synthetic, documents: 4000, words: 400, length: 250, planted: $topics}}
  cooccur: {{use: cooccur.{builder}}}
"""
    first = written(pipeline, "--threads", 1)
    assert first.tobytes() == written(pipeline, "--threads", 5).tobytes()
    tight = "--threads", 2, "--memory", "3M", "--no-cache", "--out", "tight"
    assert "counts on disk" in kedge("run", "pipeline.yaml", *tight).stderr
    assert first.tobytes() == np.load("tight/runs/default/write/matrix.npy").tobytes()
    peaks = [metrics(out, stage="cooccur")["peak_bytes"] for out in ("tight", "out")]
    assert peaks[0] < 3e6 < peaks[1], peaks


@test
def shares_of_the_documents_give_the_same_matrices():
    """With two documents, one of the three processes has none."""
    pipeline = """
stages:
  read: {use: read.synthetic, words: 200}
  full: {use: cooccur.full, weighting: tokens}
  c: {use: write.npy}
  lowrank: {use: cooccur.lowrank, topics: 2}
  y: {use: write.npy}
sweep:
  read.documents: [2, 500]
"""
    alone, shared = run(pipeline, "--no-cache"), run_ranks(3, pipeline, "--no-cache")
    matrices = [path.relative_to(alone) for path in alone.glob("runs/*/*/matrix.npy")]
    assert len(matrices) == 4
    for name in matrices:
        assert relative_error(np.load(shared / name), np.load(alone / name)) < 1e-4, name


main()
