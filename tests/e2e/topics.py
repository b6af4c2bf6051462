"""kedge topics, on models whose words are known."""

import csv
import json
import shutil
import subprocess
import unicodedata

import harness
from harness import cases, kedge, test
from made_results import run, save_model, save_results, save_tsv

# "the" is the most probable word of both topics, and characteristic of neither.
MODEL = {
    "words": ["the", "cat", "dog", "car", "bus"],
    "topics": [[0.5, 0.3, 0.15, 0.05, 0], [0.5, 0.1, 0, 0.3, 0.1]],
    "weights": [0.75, 0.25],
    "anchors": ["dog", "car\tbus"],
}
DOCUMENTS = [
    ["id", "year", "topic_1", "topic_2"],
    ["a", "1999", 0.5, 0.5],
    ["b", "200", 0.75, 0.25],
    ["unknown", "200", "", ""],
    ["c\td", "1999", 0, 1],
    ["e", "200", 0.75, 0.25],
]


def fitted():
    return save_results("fitted", run("default", model=MODEL, documents=DOCUMENTS))


def show(*arguments, columns=""):
    return kedge("topics", *arguments, env={"COLUMNS": str(columns)}).stdout


def table(*arguments):
    return list(csv.reader(show(*arguments, "--format", "tsv").splitlines(), delimiter="\t"))


def width(line):
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in line)
    return len(line) + wide - sum(map(bool, map(unicodedata.combining, line)))


@test
def the_terminal_shows_anchors_and_two_lists_of_words():
    assert show(fitted(), "--words", 2).splitlines() == [
        "topic  weight  anchor   prominent words, then characteristic words",
        "    1   75.0%  dog      the cat",
        "                        dog cat",
        "    2   25.0%  car+bus  the car",
        "                        bus car",
    ]


@test
def each_ranking_is_a_column():
    assert table(fitted(), "-n", 1, "--rank", "probability,characteristic,FREX,relevance") == [
        ["topic", "weight", "anchor", "prominent", "characteristic", "frex", "relevance"],
        ["1", "0.75", "dog", "the", "dog", "cat", "the"],
        ["2", "0.25", "car+bus", "the", "bus", "car", "car"],
    ]


@test
def a_model_may_lack_weights_and_anchors_and_words_may_hold_spaces():
    model = save_model("model", [[0.25, 0.75]], ["tea", "whole milk"])
    found = json.loads(show(model, "--rank", "probability", "-n", 2**31 - 1, "--format", "json"))
    row = {"topic": 1, "weight": None, "anchor": [], "prominent": ["whole milk", "tea"]}
    assert found == {"format": "kedge-topics", "version": 1, "rows": [row]}
    assert show(model, "--rank", "probability").splitlines()[1] == "    1  whole milk, tea"


@cases(21, 40, 41, 70)
def wide_characters_fit_a_terminal_of(columns):
    words = ["日本語" * n for n in range(1, 9)] + ["e\u0301e\u0301"]
    model = save_model("model", [[1 / 9] * 9] * 2, words, anchors=[words[1], words[-1]])
    lines = show(model, "--rank", "probability", columns=columns).splitlines()
    assert max(map(width, lines)) <= columns and lines[1].endswith("…")
    assert len({width(line[: line.rindex("  ")]) for line in lines}) == 1


@test
def control_characters_do_not_reach_the_terminal():
    model = save_model("model", [[0.5, 0.3, 0.2]], ["\x1b[2Jwipe", "\u202eturn", "\x9bbell\x07"])
    assert "�[2Jwipe �turn �bell�" in show(model)


@cases("fitted", "fitted/runs/default", "fitted/runs/default/model/")
def typical_documents_are_found_from(path):
    fitted()
    assert table(path, "--documents", 2) == [
        ["topic", "words", "share", "id", "year"],
        ["1", "cat dog", "0.75", "b", "200"],
        ["1", "cat dog", "0.75", "e", "200"],
        ["2", "car bus", "1", "c\td", "1999"],
        ["2", "car bus", "0.5", "a", "1999"],
    ]


@test
def the_first_of_equally_typical_documents_is_kept():
    assert table(fitted(), "--documents", 1)[1][3] == "b"


@test
def shares_by_a_column_are_means_in_the_order_of_its_numbers():
    assert table(fitted(), "--by", "year") == [
        ["year", "documents", "topic_1", "topic_2"],
        ["200", "2", "0.75", "0.25"],
        ["1999", "2", "0.25", "0.75"],
    ]
    assert show("fitted", "--by", "year").splitlines()[:2] == [
        "year  documents  1 cat   2 car",
        "200           2  75.0%*  25.0%",
    ]


@test
def metadata_does_not_take_the_place_of_a_column_of_the_table():
    documents = [["id", "topic", "input_topic", "documents", "topic_1", "topic_2"], [*"abcd", 1, 0]]
    folder = save_results("labelled", run("default", model=MODEL, documents=documents))
    (row,) = json.loads(show(folder, "--documents", 1, "--format", "json"))["rows"]
    assert (row["topic"], row["input_input_topic"], row["input_topic"]) == (1, "b", "c")
    assert table(folder, "--by", "documents")[0][:2] == ["input_documents", "documents"]


@test
def json_has_a_format_and_the_columns_of_tsv():
    folder = fitted()
    for name, flags in [
        ("kedge-topics", []),
        ("kedge-typical-documents", ["--documents=1"]),
        ("kedge-topic-shares", ["--by=year"]),
    ]:
        found, rows = json.loads(show(folder, *flags, "--format=json")), table(folder, *flags)
        assert (found["format"], found["version"]) == (name, 1)
        assert [list(row) for row in found["rows"]] == [rows[0]] * (len(rows) - 1)
    assert json.loads(show(folder, "--format=json"))["rows"][1]["anchor"] == ["car", "bus"]


@test
def latex_wraps_lists_of_words():
    lines = show(fitted(), "--words=1", "--format=latex").splitlines()
    assert lines[0] == r"\begin{tabular}{rrlp{0.25\linewidth}p{0.25\linewidth}}"
    assert lines[4] == r"1 & 75.0\% & dog & \raggedright the & \raggedright dog \tabularnewline"


def foreign_table():
    words = ["−1", "naïve", "αβοω", "日本", "þąę", "«я»", "e\u0301", "\x07"]
    return show(save_model("model", [[1 / 8] * 8], words), "--rank=probability", "--format=latex")


@test
def latex_has_stand_ins_for_what_pdflatex_may_lack():
    latex = foreign_table()
    for stand_in in ["{−}{$-$}", r"{α}{$\alpha$}", r"{ω}{$\omega$}", "{日}{{[U+65E5]}}"]:
        assert latex.count(rf"\standin{stand_in}") == 1
    assert latex.count(r"\fontencoding{T1}") == 1 and r"\standin{ï}" not in latex
    assert "−1 naïve αβοω 日本 þąę «я»" in latex


@test
def pdflatex_takes_any_word():
    if not shutil.which("pdflatex"):
        raise harness.Skip("needs pdflatex")
    harness.write("table.tex", foreign_table())
    document = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    command = ["pdflatex", "-halt-on-error", "-draftmode", harness.write("paper.tex", document)]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    assert result.returncode == 0, result.stdout[-1000:]


@test
def proportions_of_an_earlier_model_are_refused():
    results = harness.run("""
        params: {topics: 2}
        stages:
          read: {use: read.synthetic, documents: 100, words: 30}
          cooccur: {use: cooccur.lowrank}
          factor: {use: factor.law}
          infer: {use: infer.em}
          refine: {use: refine.em}""")
    for path in [results, results / "runs/default/model"]:
        assert "from stage 'refine'" in kedge("topics", path, "--documents", 1, status=1).stderr


@cases(
    ("--by=party", "no column 'party'; they have year"),
    ("--rank=best", "unknown --rank 'best'"),
    ("--words=0", "--words takes a whole number of at least 1, not '0'"),
    ("--documents=0", "--documents takes a whole number"),
    ("--by=year --words=3", "one at a time"),
    ("--by=year --documents=1", "one at a time"),
)
def refuses(arguments, message):
    assert message in kedge("topics", fitted(), *arguments.split(), status=2).stderr


@cases(
    ("has no documents.tsv", None),
    ("documents.tsv is not of this model", [["id", "topic_1"], ["a", 1]]),
    ("a share of document 'a' is no number", [["id", "topic_1", "topic_2"], ["a", 1, "x"]]),
)
def documents_must_fit_the_model(message, rows):
    model = save_model("model")
    if rows:
        save_tsv(model.parent / "documents.tsv", rows)
    assert message in kedge("topics", model, "--documents", 1, status=1).stderr


harness.main()
