"""Baskets in each of their layouts, and events."""

import random

from harness import cases, kedge, main, read_lines, test, write
from reading import assert_refused, choose, read, read_with, table

GOODS = ["whole milk", "tea", "rolls/buns", "baker's jam", "soda", "ice cream", "eggs"]


def baskets(goods, sizes):
    draw = random.Random(2)
    return [draw.sample(goods, draw.choice(sizes)) for _ in range(40)]


BASKETS = baskets(GOODS, [1, 2, 3, 4])
IDS = [f"T{n}" for n in range(len(BASKETS))]
HEADINGS = [f"Item {n}" for n in range(1, 5)]


def counted(rows):
    return [dict.fromkeys(row, 1) for row in rows]


def padded(filler):
    return [(row + [filler] * 4)[:4] for row in BASKETS]


def marked(present, absent):
    return [[present if item in row else absent for item in GOODS] for row in BASKETS]


def listed(render):
    return [[render(row)] for row in BASKETS]


def with_ids(rows):
    return [[id, *row] for id, row in zip(IDS, rows, strict=True)]


@cases(
    ("even", baskets(GOODS, [3]), ";"),
    ("numbers", baskets(list("123456"), [1, 2, 4]), " "),
)
def baskets_are_known_by_their_content(_, rows, separator):
    reading = read(write("in.csv", table(rows, delimiter=separator)))
    assert reading["counts"] == counted(rows) and reading.unit == "item"


@cases(
    ("lines", table(BASKETS), False),
    ("after a hint for spreadsheets", "sep=;\n" + table(BASKETS, delimiter=";"), False),
    ("padded under a header", table([HEADINGS, *padded("")]), False),
    ("padded by R", table([["", "V1", "V2", "V3", "V4"], *with_ids(padded("NA"))]), True),
    ("padded by pandas", table([["", 0, 1, 2, 3], *with_ids(padded(""))]), True),
    ("lines after ids", table(with_ids(BASKETS)), True),
    ("lines after named ids", table([["id", "items"], *with_ids(BASKETS)]), True),
    ("ids under any header", table([["Ticket", *"ABCD"], *with_ids(padded(""))]), True),
    ("quoted lines", table(listed(",".join)), False),
    ("a column of lists", table([["order", "bought"], *with_ids(listed(", ".join))]), True),
    ("lists after tabs", table(with_ids(listed(",".join)), delimiter="\t"), True),
    ("Python's lists", table([["order_id", "product"], *with_ids(listed(repr))]), True),
    ("sets", table([["items"], *listed(lambda row: "{" + ",".join(row) + "}")]), False),
    ("one-hot", table([GOODS, *marked(1, 0)]), False),
    ("one-hot by pandas", table([["", *GOODS], *with_ids(marked(True, False))]), True),
    ("ticked", table([["receipt", *GOODS], *with_ids(marked("x", ""))], delimiter=";"), True),
)
def every_layout_gives_the_same_baskets(_, content, has_ids):
    reading = read(write("in.csv", content))
    assert reading["counts"] == counted(BASKETS) and reading.unit == "item"
    assert reading["id"] == (IDS if has_ids else [str(n + 1) for n in range(len(IDS))])


@cases(
    ("before the items", [["id", "shop", *HEADINGS], *with_ids(["east", *r] for r in padded(""))]),
    ("beside lists", [["id", "shop", "items"], *with_ids(["east", *r] for r in listed(";".join))]),
    ("beside marks", [["id", "shop", *GOODS], *with_ids(["east", *r] for r in marked(1, 0))]),
)
def other_columns_are_metadata(_, rows):
    first = read(write("in.csv", table(rows))).documents[0]
    assert first == {"id": "T0", "fields": {"shop": "east"}, "counts": counted(BASKETS)[0]}


@test
def lists_and_marks_beside_texts_are_metadata():
    text = "what I thought of it all, on day {}"
    for header, rows in [(["products"], listed(";".join)), (GOODS, marked(1, 0))]:
        rows = [["opinion", *header], *([text.format(n), *row] for n, row in enumerate(rows))]
        assert read(write("in.csv", table(rows)))["text"][1] == text.format(1)


@test
def a_few_open_answers_outweigh_the_boxes_that_were_ticked():
    texts = [f"I would like to see more {item} on offer" for item in GOODS] + [""] * 33
    rows = zip(IDS, map(", ".join, baskets(GOODS[:3], [1, 2, 3])), texts, strict=True)
    assert (
        read(write("in.csv", table([["id", "Which?", "Anything else?"], *rows])))["text"] == texts
    )


@test
def a_column_of_tokens_holds_words():
    reading = read(write("in.csv", table([["id", "tokens"], *with_ids(listed(repr))])))
    assert reading["counts"] == counted(BASKETS) and reading.unit != "item"


@test
def a_date_before_the_items_is_none_of_them():
    reading = read(write("in.csv", table(["2024-01-31", *row] for row in BASKETS)))
    assert reading["counts"] == counted(BASKETS)


@test
def spaces_separate_items_only_if_the_words_wander():
    singles = baskets(GOODS, [1])
    reading = read(write("in", table(singles)), "--format", "baskets")
    assert reading["counts"] == counted(singles) and "of one item" in reading.said
    words = baskets(list("abcdef"), [1, 2, 3, 4])
    write("in", table(words, delimiter=" "))
    assert read("in", "--format", "baskets")["counts"] == counted(words)


@test
def the_guesses_about_baskets_can_be_overruled():
    def reading(settings):
        return read_with(f"{{use: read.baskets, path: in, {settings}}}")

    write("in", "who,what\nann,tea jam\nbob,tea\n")
    assert reading("id: who")["counts"] == [{"tea jam": 1}, {"tea": 1}]
    assert reading("items: what, id: none")["fields"] == [{"who": "ann"}, {"who": "bob"}]
    assert reading("header: true")["counts"][1] == {"bob": 1, "tea": 1}
    assert_refused("{use: read.baskets, path: in, id: what}", "only its first column")
    write("in", table(with_ids(BASKETS)))
    assert "T0" in reading("id: none").words
    write("in", "id,items\n1,\"['tea\"\n2,'jam\n")
    assert_refused("{use: read.baskets, path: in, items: 2}", "in:3: a quote in the list")


@cases("None", "Auto", "NONE")
def a_keyword_in_capitals_names_a_column(name):
    def first(reader, content, settings):
        write("in", f"{content}\n".replace("NAME", name.lower()))
        return read_with(f"{{use: read.{reader}, path: in, header: true, {settings}}}").documents[0]

    assert first("baskets", "shop,NAME,items\neast,T1,tea", f"items: 3, id: {name}")["id"] == "T1"
    assert first("baskets", "NAME,items\nann,tea,jam", f"items: none, id: {name}")["id"] == "ann"
    assert first("baskets", "NAME,shop\ntea,east", f"items: {name}")["counts"] == {"tea": 1}
    assert first("crosstab", "tea,NAME\n1,T1", f"id: {name}")["id"] == "T1"
    assert first("events", "user,item,NAME\nu1,tea,3", f"count: {name}")["counts"] == {"tea": 3}


@test
def a_crosstab_holds_counts_and_its_faults_are_named():
    rows = [
        ["year", "age", "a", "b", "c"],
        *([2000 + n % 2, n % 9, n % 3, int(n < 5), n % 2] for n in range(30)),
    ]
    stage = "{use: read.crosstab, path: in.csv, metadata: [age, year]}"
    reading = read(write("in.csv", table(rows)))
    assert reading["fields"][2] == {"year": "2000"} and "metadata from 'year'" in reading.said
    assert read_with(stage)["counts"][2] == {"a": 2, "b": 1}
    for cell, message in [
        ("some", "expected a count, true or false"),
        (-1, "expected a count that"),
    ]:
        write("in.csv", table([*rows, [2000, 1, cell, 1, 0]]))
        assert_refused(choose("in.csv"), f"in.csv:32: {message}")


@cases("Total", "Grand Total", "All")
def the_sums_of_a_crosstab_are_no_basket_and_no_item(label):
    rows = [[*row, sum(row)] for row in [*marked(1, 0)[1:], [0] * len(GOODS)]]
    sums = [label, *map(sum, zip(*rows, strict=True))]
    reading = read(write("in.csv", table([["order", *GOODS, label], *with_ids(rows), sums])))
    assert reading["id"] == IDS and reading.words == GOODS
    assert f"left out the row '{label}'" in reading.said


@test
def a_last_column_may_be_the_word_total():
    words = [*GOODS[1:], "total"]
    assert read(write("in.csv", table([words, *marked(1, 0)]))).words == words


@cases(
    ("one item", table(BASKETS), "whole milk\n"),
    ("one-hot", table([GOODS, *marked(1, 0)]), "tea,whole milk\n0,1\n"),
)
def a_small_new_file_is_read_as_the_old_one_was(_, old, new):
    kedge("fit", write("old.csv", old), "--topics", 1, "--out", "out")
    rows = kedge("infer", "out", write("new.csv", new)).stdout.splitlines()
    assert len(rows) == 2 and float(rows[1].split("\t")[1]) == 1


def inferred(content):
    """What the model in `out` makes of a file, which it must read without a warning."""
    result = kedge("infer", "out", write("new.csv", content), "--quiet")
    assert not result.stderr, result.stderr
    return result.stdout.splitlines()


def fit_items(rows, *flags, **dialect):
    kedge("fit", write("old.csv", table(rows, **dialect)), "--topics", 2, "--out", "out", *flags)
    return read_lines("out/runs/default/documents.tsv")


CODED = [[str(100 + GOODS.index(item)) for item in row] for row in BASKETS]
BOUGHT = [[id, item] for id, row in zip(IDS, BASKETS, strict=True) for item in row]
RATED = [[id[1:], 100 + GOODS.index(item), len(item)] for id, item in BOUGHT]
DATED = [[1000 + n, 2000 + n % 3, *row] for n, row in enumerate(marked(1, 0))]


@cases(
    ("lines after ids", [], with_ids(BASKETS)),
    ("items called as columns are", [], with_ids([["book", "tea"], *BASKETS[1:]])),
    ("codes after ids", [], with_ids(CODED)),
    ("ids under any header", [["Ticket", *"ABCD"]], with_ids(padded(""))),
    ("lines under headings", [["id", "shop", *HEADINGS]], with_ids(["x", *r] for r in padded(""))),
    ("a column of lists", [["order", "bought"]], with_ids(listed(";".join))),
    ("lists named as events are", [["order_id", "product"]], with_ids(listed(repr))),
    ("lists between spaces", [["id", "items"]], with_ids([" ".join(row)] for row in CODED)),
    ("lists after tabs", [], with_ids(listed(",".join)), "\t"),
    ("unnamed events", [], RATED, "\t"),
    ("events under other names", [["Bon", "Ware"]], BOUGHT),
    ("named by hand", [["a", "none", "auto"]], RATED, ",", "--set=read.count=3"),
    ("a crosstab with numbers for ids", [["Bon", "year", *GOODS]], DATED),
)
def a_few_new_rows_are_read_as_the_training_rows_were(_, header, rows, separator=",", *flags):
    names, *documents = fit_items([*header, *rows], *flags, delimiter=separator)
    ids = [document.split("\t")[0] for document in documents]
    for count in 1, 2, 3:
        few = [row for row in rows if str(row[0]) in ids[:count]]
        assert inferred(table([*header, *few], delimiter=separator)) == [names, *documents[:count]]


LAYOUTS = {
    "lines": BASKETS,
    "lines after ids": with_ids(BASKETS),
    "lists": [["id", "items"], *with_ids(listed(";".join))],
    "events": [["order", "product"], *BOUGHT],
    "unnamed events": BOUGHT,
    "crosstab": [GOODS, *marked(1, 0)],
}


@cases(*LAYOUTS)
def new_items_may_come_in_another_layout(name):
    def shares(lines):
        return [line.split("\t")[-2:] for line in lines]

    expected = shares(fit_items(LAYOUTS[name]))
    for other, rows in LAYOUTS.items():
        assert shares(inferred(table(rows))) == expected, other
    assert shares(inferred(table(LAYOUTS["events"][: 1 + len(BASKETS[0])]))) == expected[:2]
    assert shares(inferred(table(BASKETS, delimiter=";"))) == expected


@test
def a_model_of_a_table_of_words_takes_new_text():
    fit_items([GOODS, *marked(1, 0)], "--set", "read.unit=word", "--set", "curate=null")
    assert "read.text" in kedge("infer", "out", write("new", "tea and eggs\nsoda\n")).stderr


@test
def curation_calls_items_items():
    said = kedge("fit", write("in.csv", table(BASKETS)), "--topics", 1, "--out", "out").stderr
    assert "kept 7 of 7 items" in said


@test
def items_are_tidied_and_limited():
    write("in", 'a  b,"a\nb", a b ,cafe\u0301,café\n')
    assert read("in", "--format", "baskets")["counts"] == [{"a b": 3, "café": 2}]
    write("in", "a,b\nc," + "x" * 5000)
    assert_refused("{use: read.baskets, path: in}", "in:2: an item's name is longer")


EVENTS = [("u2", "tea", 2), ("u1", "jam", 1), ("u2", "jam", 3), ("u2", "tea", 1), ("u1", "tea", 5)]


@cases(
    ("named", table([("userId", "artist_name", "plays"), *EVENTS])),
    ("reordered", table([row[::-1] for row in [("order", "product", "count"), *EVENTS]])),
    ("unnamed", "".join(f"{user}::{item}::{count}\n" for user, item, count in EVENTS)),
)
def events_are_known_by_their_content(_, content):
    reading = read(write("in.csv", content))
    assert reading["id"] == ["u2", "u1"] and reading.unit == "item"
    assert reading["counts"] == [{"tea": 3, "jam": 3}, {"jam": 1, "tea": 5}]


@test
def a_rating_is_no_count_and_steady_columns_are_kept():
    rows = [(user, item, count, user.upper()) for user, item, count in EVENTS]
    write("in.csv", table([("user", "film", "rating", "land"), *rows, ("", "tea", 1, "")]))
    reading = read("in.csv")
    assert reading.documents[0] == {
        "id": "u2",
        "fields": {"land": "U2"},
        "counts": {"tea": 2, "jam": 1},
    }
    assert "left out 1 row" in reading.said
    stage = "{use: read.events, path: in.csv, document: film, item: user, count: rating}"
    assert read_with(stage)["counts"] == [{"u2": 3, "u1": 5}, {"u1": 1, "u2": 3}]


@test
def order_lines_count_once_and_go_by_the_names_of_products():
    rows = [(user, f"8512{len(item)}", item, count) for user, item, count in EVENTS]
    write("in.csv", table([("InvoiceNo", "StockCode", "Description", "Quantity"), *rows]))
    assert read("in.csv")["counts"] == [{"tea": 2, "jam": 1}, {"jam": 1, "tea": 1}]


@cases("Order #", "Order No.", "order_num")
def order_lines_go_by_the_order_and_their_weight_is_no_count(order):
    rows = [("ann", user, item, 250 * count) for user, item, count in EVENTS]
    reading = read(write("in.csv", table([("Customer", order, "Product", "Weight"), *rows])))
    assert reading["counts"] == [{"tea": 2, "jam": 1}, {"jam": 1, "tea": 1}]


@cases("review_text", "What went wrong?")
def short_reviews_beside_users_and_products_are_the_documents(name):
    texts = [f"{a} was better than {b}" for a in GOODS for b in GOODS]
    rows = [(f"u{n % 9}", GOODS[n % 7], text) for n, text in enumerate(texts)]
    assert read(write("in.csv", table([("user_id", "product", name), *rows])))["text"] == texts


@cases("opinion", "text")
def a_few_new_reviews_are_texts_to_a_model_of_reviews(name):
    rows = [(f"u{n}", GOODS[n % 7], " and ".join(row * 3)) for n, row in enumerate(BASKETS)]
    header = "user", "product", name
    kedge("fit", write("old.csv", table([header, *rows])), "--topics", 1, "--out", "out")
    new = write("new.csv", table([header, ("u1", "eggs", "good tea"), ("u1", "tea", "bad")]))
    assert kedge("infer", "out", new).stdout.splitlines()[1:] == ["1\tu1\teggs\t1", "2\tu1\ttea\t"]


@cases("NA", "NULL")
def events_of_unknown_users_make_no_document(missing):
    rows = [("user", "item", "count"), *EVENTS, (missing, "tea", 1), (missing, "jam", 1)]
    reading = read(write("in.csv", table(rows)))
    assert reading["id"] == ["u2", "u1"] and "left out 2 rows" in reading.said


@test
def bad_events_are_refused():
    write("in.csv", "user,item,count\na,b,1\na,c,-2\n")
    assert_refused(choose("in.csv"), "in.csv:3: expected a count that is not negative")
    assert_refused("{use: read.events, path: in.csv, item: user}", "one column of documents")


main()
