"""AW and LAW: recovery of planted topics, their agreement, and guided topics."""

import numpy as np
from harness import cases, main, refusal, run, test, write
from matrices import (
    by_anchor,
    noisy,
    pipeline,
    planted,
    psd_factor,
    relative_error,
    total_variation,
)

K = 4
BOTH = ("aw", "law")


def factoring(c, method, topics=K, names=None):
    """AW gets C, and LAW its factor."""
    matrix = psd_factor(c, K) if method.startswith("law") else c
    return pipeline(matrix, topics, f"factor: {{use: factor.{method}}}", names=names)


def fit(text, *arguments):
    return by_anchor(run(text, "--no-cache", *arguments) / "runs/default/model")


def exact(seed, words=60):
    b, a = planted(seed, words)
    return b @ a @ b.T


def assert_same(model, other):
    assert model[0] == other[0], (model[0], other[0])
    assert total_variation(model[1], other[1]).max() < 1e-4
    assert relative_error(model[2], other[2]) < 1e-3


@cases(*BOTH, "aw, projection: 12")
def recovers_an_exact_model(method):
    for seed in (1, 2, 3):
        b, a = planted(seed)
        assert_same(fit(factoring(b @ a @ b.T, method)), (["w0", "w1", "w2", "w3"], b.T, a))


@cases(("ap", "aw"), ("dr", "aw"), ("enn", "law"), ("enn, solver: exact", "law"))
def recovers_an_exact_model_after(rectifier, factorizer):
    b, a = planted(4)
    stages = f"rectify: {{use: rectify.{rectifier}}}", f"factor: {{use: factor.{factorizer}}}"
    assert_same(fit(pipeline(b @ a @ b.T, K, *stages)), (["w0", "w1", "w2", "w3"], b.T, a))


@cases(*BOTH)
def permuting_the_vocabulary_permutes_the_topics(method):
    c = noisy(5)
    order = np.random.default_rng(5).permutation(len(c))
    anchors, topics, a = fit(factoring(c, method))
    permuted = fit(factoring(c[np.ix_(order, order)], method, names=order))
    assert_same(permuted, (anchors, topics[:, order], a))


@cases("", ", anchors: [w9, w17]")
def law_on_a_nonnegative_factor_equals_aw(options):
    for seed in (6, 7):
        y = np.random.default_rng(seed).gamma(0.8, 0.01, (2500 if seed == 6 else 60, K))
        law = fit(pipeline(y, K, f"factor: {{use: factor.law{options}}}"))
        assert_same(law, fit(factoring(y @ y.T, f"aw{options}")))


@test
def law_keeps_the_leading_part_of_a_wider_factor():
    c = noisy(8)
    wide = pipeline(psd_factor(c, K + 3), K, "factor: {use: factor.law}")
    assert_same(fit(wide), fit(factoring(c, "law")))


@test
def law_cancels_the_negatives_of_anchors_and_of_words_with_a_negative_sum():
    y = psd_factor(exact(9), K)
    y[20] = 0.2 * y[0] - 0.5 * y[1]
    anchors, topics, _ = fit(pipeline(y, K, "factor: {use: factor.law}"))
    assert "w20" not in anchors

    c = y @ y.T
    watched = np.isin([f"w{i}" for i in range(len(y))], anchors) | (c.sum(axis=1) < 0)
    sums = np.where(watched | watched[:, None], np.maximum(c, 0), c).sum(axis=1)
    weights = np.linalg.lstsq(topics.T, sums, rcond=None)[0]
    assert watched[20] and relative_error(weights @ topics, sums) < 1e-5


@test
def law_cancels_only_the_lowest_of_many_negative_sums():
    y = psd_factor(exact(9), K)
    scales = np.linspace(1e-5, 1e-6, 1200)[:, None]
    y = np.vstack([y, scales * (0.2 * y[0] - 0.5 * y[1])])
    _, topics, _ = fit(pipeline(y, K, "factor: {use: factor.law}"))
    kept = np.flatnonzero(topics[:, 60:].any(axis=0))
    assert list(kept) == list(range(10 * K + 1000))


@test
def law_gives_no_probability_to_unused_words():
    """In documents this noisy, ENN's shift makes the sum of every unused word negative."""
    b, _ = planted(20)
    random = np.random.default_rng(20)
    counts = [random.multinomial(6, b @ theta) for theta in random.dirichlet([0.2] * K, 100)]
    lines = ([f"{i}:{h[i]}" for i in np.flatnonzero(h)] for h in counts)
    write("counts.ldac", "".join(f"{len(line)} {' '.join(line)}\n" for line in lines))
    stages = """
params: {topics: 4}
stages:
  read: {use: read.ldac, path: counts.ldac, vocabulary: words.txt}
  cooccur: {use: cooccur.lowrank}
  rectify: {use: rectify.enn}
  factor: {use: factor.law}
"""
    models = []
    for words in (60, 3000):
        write("words.txt", "".join(f"w{i}\n" for i in range(words)))
        models.append(fit(stages))
    (anchors, topics, _), (padded_anchors, padded, _) = models
    assert padded_anchors == anchors
    assert not padded[:, 60:].any()
    assert total_variation(padded[:, :60], topics).max() < 0.03  # the shift depends on N


@cases(*BOTH)
def gives_the_same_bits_at_any_thread_count(method):
    y = np.random.default_rng(10).normal(0.01, 0.01, (5000 if method == "law" else 700, 12))
    text = pipeline(y if method == "law" else abs(y @ y.T), 12, f"f: {{use: factor.{method}}}")
    one, two, five = (
        [np.array(part).tobytes() for part in fit(text, "--threads", n)] for n in (1, 2, 5)
    )
    assert one == two == five


@cases(*BOTH)
def bears_zero_rows_repeated_rows_and_one_topic(method):
    b, a = planted(11)
    b[7], b[8] = b[0], 0
    c = b @ a @ b.T
    anchors, topics, _ = fit(factoring(c, method))
    assert anchors == ["w0", "w1", "w2", "w3"]
    assert topics[:, 8].max() < 1e-7 and np.allclose(topics[:, 0], topics[:, 7], atol=1e-6)

    _, topics, _ = fit(factoring(c, method, topics=1))
    assert total_variation(topics[0], c.sum(axis=1) / c.sum()) < (1e-5 if method == "aw" else 0.1)


@cases(("a twin", 0, "w0"), ("another word", 0.01, "w1"))
def a_lead_of_a_rectifiers_rounding_goes_to_the_first_twin(_, sideways, anchor):
    """Row 1 is 4e-5 longer than row 0, and otherwise the same or not."""
    c = np.full((6, 6), 0.1) + np.eye(6) * 1e-3
    c[:2] = c[:, :2] = 0
    c[:2, 2:] = [[1, 0.2, 0.1, 0.1], [1, 0.2 - sideways, 0.1 + sideways, 0.1]]

    def lead():
        lengths = np.linalg.norm(c[:2], axis=1) / c[:2].sum(axis=1)
        return lengths[1] / lengths[0] - 1

    for _ in range(20):
        c[1, 2] += 4 * (4e-5 - lead())
    c[:2] *= 1e-3
    c[2:, :2] = c[:2, 2:].T
    assert np.isclose(lead(), 4e-5)
    assert fit(factoring(c, "aw", topics=1))[0] == [anchor]


@cases(*BOTH)
def says_how_many_topics_the_data_can_carry(method):
    for topics in (K + 1, 100):
        assert f"at most {K} topics" in refusal(factoring(exact(12), method, topics))
    assert "topic" in refusal(factoring(np.zeros((9, 9)), method))


@test
def a_projection_needs_a_dimension_for_each_topic():
    assert "3 dimensions cannot tell 4 topics" in refusal(factoring(exact(13), "aw, projection: 3"))


@cases(*BOTH)
def the_search_completes_the_given_anchors(method):
    b, a = planted(14)
    b[30] = [0, 0, 0.05, 0.002]
    anchors, _, _ = fit(factoring(b @ a @ b.T, f"{method}, anchors: [w30]"))
    assert anchors == ["w0", "w1", "w3", "w30"]


@cases(*BOTH)
def a_group_stands_for_what_its_words_share(method):
    b, a = planted(15)
    b[30], b[31] = [0.05, 0.005, 0, 0], [0.05, 0, 0.005, 0]
    b /= b.sum(axis=0)
    c = b @ a @ b.T
    anchors, topics, found_a = fit(factoring(c, f"{method}, anchors: [[w30, w31]]"))
    assert anchors[:3] == ["w1", "w2", "w3"] and "w30" in anchors[3] and "w31" in anchors[3]
    assert total_variation(topics, b.T[[1, 2, 3, 0]]).max() < 0.1
    inverse = np.linalg.pinv(topics.T)
    assert relative_error(found_a, inverse @ c @ inverse.T) < 1e-4


@test
def groups_may_share_a_word():
    anchors, _, _ = fit(factoring(exact(16), "aw, anchors: [[w20, w0], [w20, w1]]"))
    assert sum("w20" in anchor for anchor in anchors) == 2


@test
def a_group_is_the_harmonic_mean_of_its_rows():
    c = exact(16)
    rows = c / c.sum(axis=1, keepdims=True)
    group = 2 / (1 / rows[20] + 1 / rows[21])
    _, topics, _ = fit(factoring(c, "aw, anchors: [w0, [w20, w21]]", topics=2))
    edge = group - rows[0]
    second = np.clip((rows - rows[0]) @ edge / (edge @ edge), 0, 1) * c.sum(axis=1)
    assert total_variation(topics[1], second / second.sum()) < 1e-5


@cases(
    ("[w1, w2, w3, w4, w5]", "5 anchors are given for 4 topics"),
    ("[w1, w1]", "'w1' adds nothing"),
    ("[[w9, w10], [w10, w9]]", "'w10 w9' adds nothing"),
    ("[w2, [w1, w3, w1]]", "anchor 2 has the word 'w1' twice"),
    ("[w1, []]", "anchor 2 is an empty list"),
    ("[w8]", "'w8' co-occurs with nothing"),
    ("[W1]", "did you mean 'w1'"),
    ("[w1 w2]", "write a group as a list"),
    ("[[w1, nothing]]", "'nothing' is not in the vocabulary, and curation did not remove it"),
)
def refuses_the_anchors(anchors, message):
    c = exact(17)
    c[8] = c[:, 8] = 0
    assert message in refusal(factoring(c, f"aw, anchors: {anchors}"))


def from_baskets(method, options):
    """Two themes of twelve items, which some baskets mix, and a rare item that none mixes."""
    random = np.random.default_rng(18)
    themes = [[f"{theme}{i}" for i in range(12)] for theme in "ab"]
    pools = [*themes, themes[0] + themes[1]]
    baskets = [random.choice(pools[i % 3], 5, replace=False) for i in range(300)]
    baskets += [["rare", "the", *themes[0][:10]]] * 2
    write("baskets.csv", "".join(",".join(basket) + "\n" for basket in baskets))
    return f"""
params: {{topics: 2}}
stages:
  read: {{use: read.baskets, path: baskets.csv}}
  curate: {{use: prep.curate, stopwords: [the], min_tokens: 2}}
  cooccur: {{use: cooccur.{"full" if method == "aw" else "lowrank"}}}
  factor: {{use: factor.{method}, {options}}}
"""


@cases(*BOTH)
def says_when_curation_removed_an_anchor(method):
    assert "curation removed it as a stop word" in refusal(from_baskets(method, "anchors: [the]"))


@cases(*BOTH)
def min_documents_keeps_rare_words_from_the_search(method):
    assert "rare" in fit(from_baskets(method, "min_documents: 2"))[0]
    assert "rare" not in fit(from_baskets(method, "min_documents: 3"))[0]
    assert "rare" not in fit(from_baskets(method, "min_documents: auto"))[0]
    assert "rare" in fit(from_baskets(method, "min_documents: 3, anchors: [rare]"))[0]
    assert "lower min_documents" in refusal(from_baskets(method, "min_documents: 500"))
    assert "document counts" in refusal(factoring(exact(19), f"{method}, min_documents: 2"))


@test
def an_automatic_floor_gives_way_when_the_common_words_are_not_enough():
    write("baskets.csv", (",".join(f"a{i}" for i in range(30)) + "\n") * 5 + "x,y,z\n")
    stages = """
stages:
  read: {use: read.baskets, path: baskets.csv}
  cooccur: {use: cooccur.lowrank, topics: 2}
  factor: {use: factor.law, topics: 2, min_documents: auto}
"""
    assert fit(stages)[0] == ["a0", "x"]


main()
