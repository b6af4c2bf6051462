"""eval.plane, write.vectors and write.ldavis, against NumPy."""

import json

import harness
import numpy as np
from harness import cases, read_lines, read_tsv, test, write
from made_results import save_model

START = """
params: {topics: 5}
stages:
  read:    {use: read.synthetic, documents: 300, words: 80}
"""


def co_occurrence(folder):
    (file,) = folder.glob("*.npy")
    matrix = np.load(file).astype(float)
    return matrix if matrix.shape[0] == matrix.shape[1] else matrix @ matrix.T


@cases(("full", "aw", 1000, 80), ("lowrank", "law", 20, 20))
def the_plane_is_that_of_the_principal_components(form, factorizer, most, drawn):
    stages = f"""
  cooccur: {{use: cooccur.{form}}}
  matrix:  {{use: write.npy}}
  factor:  {{use: factor.{factorizer}}}
  plane:   {{use: eval.plane, words: {most}}}"""
    run = harness.run(START + stages) / "runs/default"
    rows = read_tsv(run / "plane/plane.tsv")
    vocabulary = read_lines(run / "model/vocabulary.txt")
    words = [vocabulary.index(row["word"]) for row in rows]
    points = np.array([[float(row["x"]), float(row["y"])] for row in rows])
    assert drawn <= len(rows) <= drawn + 5

    c = co_occurrence(run / "matrix")[words]
    c /= c.sum(axis=1, keepdims=True)
    u, s, _ = np.linalg.svd(c - c.mean(axis=0), full_matrices=False)
    expected = u[:, :2] * s[:2]
    expected *= np.sign((expected * points).sum(axis=0))
    assert np.abs(points - expected).max() < 1e-3 * np.abs(expected).max()

    joint = np.load(run / "model/topics.npy").T * np.load(run / "model/weights.npy")
    assert [int(row["topic"]) for row in rows] == list(joint[words].argmax(axis=1) + 1)
    anchors = {int(row["anchor"]): i for i, row in enumerate(rows) if row["anchor"]}
    assert [rows[anchors[k]]["word"] for k in range(1, 6)] == read_lines(run / "model/anchors.txt")

    corners = points[
        [i for _, i in sorted((int(r["hull"]), i) for i, r in enumerate(rows) if r["hull"])]
    ]
    assert len(corners) >= 3
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        (dx, dy), offsets = end - start, points[list(anchors.values())] - start
        assert (dx * offsets[:, 1] - dy * offsets[:, 0]).min() > -1e-12


@test
def one_topic_puts_every_word_in_one_place():
    stages = """
  cooccur: {use: cooccur.lowrank}
  factor:  {use: factor.law}
  plane:   {use: eval.plane}"""
    rows = read_tsv(
        harness.run(START + stages, "--set", "topics=1") / "runs/default/plane/plane.tsv"
    )
    assert max(abs(float(row[axis])) for row in rows for axis in "xy") < 1e-5


def lowrank_stage(words, y):
    np.save("y.npy", np.array(y, dtype=np.float32))
    write("words.txt", "".join(f"{word}\n" for word in words))
    return "  y: {use: read.npy, path: y.npy, vocabulary: words.txt, as: lowrank}\n"


@test
def the_plane_needs_words_that_the_model_has():
    stages = "  cooccur: {use: cooccur.lowrank}\n  factor: {use: factor.law}\n"
    stages += lowrank_stage(["x", "y", "z"], [[1], [2], [3]]) + "  plane: {use: eval.plane}"
    assert "the model has none of the matrix's words" in harness.refusal(START + stages)


@test
def vectors_have_one_name_each_and_a_direction():
    words = ["a b", "a_b", "silent", "naïve", "a b_"]
    y = [[1, 2], [3, 4], [0, 0], [0.5, -0.25], [5, 6]]
    results = harness.run("stages:\n" + lowrank_stage(words, y) + "  out: {use: write.vectors}")
    assert read_lines(results / "runs/default/out/vectors.txt") == [
        "4 2",
        "a_b_ 1 2",
        "a_b 3 4",
        "naïve 0.5 -0.25",
        "a_b__ 5 6",
    ]


LDAVIS = """
params: {topics: 2}
stages:
  read:    {use: read.ldac, path: counts.txt, vocabulary: words.txt}
  cooccur: {use: cooccur.lowrank}
  factor:  {use: factor.law}
  infer:   {use: infer.em}
"""


def small_corpus():
    counts = np.array([[4, 3, 0, 0], [0, 0, 0, 0], [0, 1, 5, 4], [3, 5, 1, 0], [0, 0, 3, 3]])
    lines = [[f"{word}:{n}" for word, n in enumerate(row) if n] for row in counts]
    write("counts.txt", "".join(" ".join([str(len(line)), *line]) + "\n" for line in lines))
    write("words.txt", 'say "a"\nb\\\nçé\nd\n')
    return counts


@test
def ldavis_gets_the_documents_that_have_words():
    counts = small_corpus()
    run = harness.run(LDAVIS + "  vis: {use: write.ldavis}") / "runs/default"
    arrays = json.loads((run / "vis/ldavis.json").read_text())
    assert arrays["vocab"] == ['say "a"', "b\\", "çé", "d"]
    assert arrays["doc_lengths"] == [7, 10, 9, 6]
    assert arrays["term_frequency"] == list(counts.sum(axis=0))
    assert np.allclose(arrays["topic_term_dists"], np.load(run / "model/topics.npy"))
    rows = [row for row in read_tsv(run / "documents.tsv") if row["topic_1"]]
    shares = [[float(row["topic_1"]), float(row["topic_2"])] for row in rows]
    assert np.allclose(arrays["doc_topic_dists"], shares, atol=1e-5)
    for name in ["topic_term_dists", "doc_topic_dists"]:
        assert np.abs(np.sum(arrays[name], axis=1) - 1).max() < 1e-10


@test
def ldavis_gets_no_probability_and_no_count_of_zero():
    small_corpus()
    words = ["unused", 'say "a"', "b\\", "çé", "d"]
    save_model("made", [[0.5, 0.25, 0.25, 0, 0], [0, 0, 0, 0.5, 0.5]], words)
    results = harness.run("""
        stages:
          read:  {use: read.ldac, path: counts.txt, vocabulary: words.txt}
          model: {use: read.model, path: made}
          infer: {use: infer.em}
          vis:   {use: write.ldavis}""")
    arrays = json.loads((results / "runs/default/vis/ldavis.json").read_text())
    assert arrays["vocab"] == words[1:] and arrays["term_frequency"] == [7, 9, 9, 7]
    assert np.allclose(sorted(arrays["topic_term_dists"]), [[0, 0, 0.5, 0.5], [0.5, 0.5, 0, 0]])
    assert np.min(arrays["topic_term_dists"]) > 0


@test
def ldavis_refuses_the_proportions_of_another_model():
    small_corpus()
    stages = "  one: {use: factor.law, topics: 1}\n  vis: {use: write.ldavis}"
    assert "5 documents and 2 topics, not of 5 and 1" in harness.refusal(LDAVIS + stages)


harness.main()
