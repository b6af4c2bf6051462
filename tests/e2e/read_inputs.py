"""Whole fits of the kinds of file that trip topic-model tools, and the sizes of public corpora.

Each fit runs on a file made here, and on the one of that name in the shared folder if it is there.
"""

import csv
import random
from collections import Counter
from pathlib import Path

import numpy as np
from harness import cases, kedge, main, read_lines, read_tsv, run, shared, write
from reading import choose, read, table

THEMES = {
    "kitchen": "café crème oven butter flour garlic".split(),
    "harbour": "anchor mast keel rudder buoy hull".split(),
    "concert": "violin cello étude sonata tempo chord".split(),
}
WORDS = ["new york", "ice cream", *(f"item{n}" for n in range(3, 19))]


def make_tables(draw):
    groups = list(THEMES) * 30
    rows = [["id", "text", "group"]]
    rows += [[f"d{n:03}", " ".join(draw.choices(THEMES[g], k=14)), g] for n, g in enumerate(groups)]
    broken = [rows[0]] + [[i, text.replace(" ", ',\n"', 1) + '"', g] for i, text, g in rows[1:]]
    odd_ids = ["=1+1", "<b>bold</b></script>", "tab\there"]
    marked = [
        rows[0],
        *([id, *row[1:]] for id, row in zip(odd_ids, rows[1:4], strict=True)),
        *rows[4:],
    ]
    return {
        "clean.csv": table(rows),
        "windows-1252.csv": table(rows, delimiter=";").encode("cp1252"),
        "utf-16.tsv": table(rows, delimiter="\t").encode("utf-16"),
        "titled.csv": "Survey answers, spring,\n,,\n" + table(rows) + ",,\n",
        "multiline.csv": table(broken),
        "empty-documents.csv": table([*rows[:9], ["e1", "", "x"], ["e2", "zebra", "x"], *rows[9:]]),
        "open-quote.csv": table(rows).replace("d040,", 'd040,"'),
        "ragged.csv": table(rows).replace("d040,", "d040,one, two, "),
        "markup-ids.csv": table(marked),
    }


def make_counts(draw):
    def uci(lines):
        return "30\n18\n120\n" + "".join(lines)

    entries = [
        f"{document + 1} {document % 3 + 3 * place + 1} {draw.randint(1, 4)}\n"
        for document in range(30)
        for place in sorted(draw.sample(range(6), 4))
    ]
    twins = [" ".join(f"{6 * (n % 3) + word}:2" for word in range(6)) for n in range(30)]
    return {
        "vocab.txt": "".join(word + "\n" for word in WORDS),
        "clean.uci": uci(entries),
        "shuffled.uci": uci(draw.sample(entries, 120)),
        "truncated.uci": uci(entries[:70]),
        "id-out-of-range.uci": uci([*entries[:50], "13 19 1\n", *entries[51:]]),
        "negative-count.uci": uci([*entries[:50], "13 1 -1\n", *entries[51:]]),
        "twins.ldac": "".join(f"6 {pairs}\n" for pairs in twins),
    }


MADE = {**make_tables(random.Random(1)), **make_counts(random.Random(2))}


def both(*arguments):
    """Like @cases, with each case on the file made here and on the shared one."""
    tuples = [case if isinstance(case, tuple) else (case,) for case in arguments]
    return cases(*((f"{at}/{name}", *rest) for name, *rest in tuples for at in ("made", "inputs")))


def fit(path, *flags, topics=3, status=0, out="out"):
    if path.startswith("made/"):
        write("made/vocab.txt", MADE["vocab.txt"])
        found = write(path, MADE[Path(path).name])
    else:
        found = shared(path)
    return kedge("fit", found, "--topics", topics, "--out", out, *flags, status=status)


def model(out):
    folder = Path(out, "runs/default/model")
    return read_lines(folder / "vocabulary.txt"), (folder / "topics.npy").read_bytes()


def documents():
    return read_tsv("out/runs/default/documents.tsv")


@both("clean.csv")
def each_theme_gets_a_topic(path):
    fit(path)
    pairs = {
        (row["group"], max("123", key=lambda k: float(row[f"topic_{k}"]))) for row in documents()
    }
    assert len(pairs) == 3 and {topic for _, topic in pairs} == set("123")


@both(
    ("windows-1252.csv", "clean.csv", "café", "Windows-1252"),
    ("utf-16.tsv", "clean.csv", "café", ""),
    ("titled.csv", "clean.csv", "café", "skipped row"),
    ("multiline.csv", "clean.csv", "café", ""),
    ("shuffled.uci", "clean.uci", "new york", ""),
)
def the_model_is_that_of_the_clean_file(path, clean, word, note):
    result = fit(path)
    fit(str(Path(path).with_name(clean)), out="clean")
    assert model("out") == model("clean")
    assert note in result.stderr and word in result.stdout and word in model("out")[0]
    assert word in [row["word"] for row in read_tsv("out/runs/default/topics.tsv")]


@both("empty-documents.csv")
def empty_documents_keep_their_rows(path):
    fit(path)
    with open(path if path.startswith("made/") else shared(path), encoding="utf-8") as file:
        assert [row["id"] for row in documents()] == [row["id"] for row in csv.DictReader(file)]
    shares = [row["topic_1"] for row in documents()]
    assert (len(shares), shares.count("")) == (92, 2)
    assert np.isfinite([float(share) for share in shares if share]).all()


@both(
    ("open-quote.csv", ":42: a quote never closes"),
    ("ragged.csv", ":42: the row has 5 fields, but the header has 3"),
    ("truncated.uci", "promises 120 entries, but the file has 70"),
    ("id-out-of-range.uci", ":54: word"),
    ("negative-count.uci", ":54: expected a count"),
)
def a_fault_is_named(path, message):
    assert message in fit(path, status=1).stderr


@both("markup-ids.csv")
def ids_stay_text(path):
    fit(path)
    assert [row["id"] for row in documents()[:3]] == ["'=1+1", "<b>bold</b></script>", "tab\there"]
    assert all(row["group"] in THEMES for row in documents())
    assert "<b>bold" not in Path("out/report.html").read_text(encoding="utf-8")


@both("twins.ldac")
def twin_words_carry_three_topics(path):
    fit(path, "--threads", 1, "--no-cache")
    fit(path, "--threads", 3, "--no-cache", out="other")
    assert model("out") == model("other")
    topics = np.load("out/runs/default/model/topics.npy")
    assert sorted((topics > 0.1).argmax(axis=0).tolist()) == [0] * 6 + [1] * 6 + [2] * 6
    for count in (1, 2):
        fit(path, topics=count)
    for count in (5, 50):
        assert " 3 topics" in fit(path, topics=count, status=1).stderr


@cases(
    ("corpora/ap/ap.dat.gz", 2246, 10473, 302031, 435838),
    ("corpora/kos/docword.kos.txt.gz", 3430, 6906, 353160, 467714),
    ("corpora/nips17/docword.nips17.txt.gz", 2483, 14036, 1304438, 3280697),
    ("corpora/groceries/groceries.csv", 9835, 169, 43367, 43367),
    ("formats/10x_v2", 12, 343, 12, 12),
    ("formats/10x_v3", 1107, 507, 23866, 41549),
    ("formats/10x_int_ids", 5, 6, 3, 8),
)
def public_counts_have_their_sizes(path, *sizes):
    folder = run(
        f"stages:\n  read: {choose(shared(path))}\n  uci: {{use: write.uci}}", "--no-cache"
    )
    numbers = np.fromfile(folder / "runs/default/uci/docword.txt", dtype=int, sep=" ")
    assert (*numbers[:3], numbers[5::3].sum()) == sizes


@cases(
    ("corpora/20ng/20news-bydate.tar.xz", "folder", 18846, 20),
    ("corpora/imdb/imdb.tsv.xz", "label", 100000, 3),
    ("corpora/sotu/sotu.jsonl.gz", "year", 233, 231),
)
def public_texts_have_their_sizes(path, field, count, values):
    reading = read(shared(path))
    assert len(reading.documents) == count
    assert len({fields[field] for fields in reading["fields"]}) == values
    if "imdb" in path:
        assert sum(text.startswith('"') for text in reading["text"]) == 2260
    if "sotu" in path:
        assert sum(len(text.split()) for text in reading["text"]) == 1794884


@cases(
    *(f"testcorpus.{suffix}" for suffix in "blei low mallet mm svmlight uci".split()),
    "test_mmcorpus_with_index.mm",
)
def a_toy_corpus_is_alike_in_each_format(name):
    """The files number their words differently, so a word is known by its counts."""

    def columns(rows):
        return sorted([row.get(word, 0) for row in rows] for word in set().union(*rows))

    reading = read(shared(f"formats/gensim/{name}"))
    rows = reading["counts"] if reading.words else [Counter(t.split()) for t in reading["text"]]
    plain = read(shared("formats/gensim/testcorpus.txt"))
    assert columns(rows) == columns([Counter(text.split()) for text in plain["text"]])
    assert (len(rows), len(columns(rows))) == (9, 12)


@cases("mm", "mm.gz", "mm.bz2")
def a_toy_corpus_with_a_document_taken_out_is_read_with_a_warning(suffix):
    reading = read(shared(f"formats/gensim/test_mmcorpus_no_index.{suffix}"))
    assert [len(row) for row in reading["counts"]] == [3, 0, 4, 3, 3, 1, 2, 3, 3]
    assert len(reading.words) == 12 and "promises 28 entries, but the file has 22" in reading.said


main()
