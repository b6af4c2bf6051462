"""Small made-up stand-ins for the files that the manual supposes, by name."""

import io
import itertools
import random
import tarfile
from collections import Counter

from harness import write
from survey import write_survey
from texts import write_texts

WORDS = ["".join(letters) for letters in itertools.product("bdk", "aiu", "lmr", "aiu", "psz", "ao")]
GOODS = ["whole milk", "cat food", "dog food", "coffee", "bottled beer", "flour", "sugar", *WORDS]
WORDS_IN_THEME = 6


def mixed(count, themes, length=30, words=WORDS):
    """Lists of words, each drawn from two themes."""
    generator = random.Random(0)
    for _ in range(count):
        starts = [WORDS_IN_THEME * generator.randrange(themes) for _ in range(2)]
        pool = [word for start in starts for word in words[start : start + WORDS_IN_THEME]]
        yield generator.choices(pool, k=length)


def archive(name):
    with tarfile.open(name, "w:xz", preset=0) as posts:
        for number, words in enumerate(mixed(600, themes=60)):
            text = " ".join(words).encode()
            member = tarfile.TarInfo(f"posts/{number}")
            member.size = len(text)
            posts.addfile(member, io.BytesIO(text))


def folder(name):
    for number, words in enumerate(mixed(3, themes=60)):
        write(f"{name}/{number}.txt", " ".join(words))


def speeches(name):
    records = (
        {"text": " ".join(words), "year": 1900 + number // 10, "party": "AB"[number % 2]}
        for number, words in enumerate(mixed(200, themes=15))
    )
    write_texts(records, name)


def baskets(name):
    rows = mixed(1000, themes=20, length=6, words=GOODS)
    write(name, "".join(",".join(dict.fromkeys(row)) + "\n" for row in rows))


def articles(name):
    rows = [Counter(map(WORDS.index, words)) for words in mixed(500, themes=45)]
    lines = (f"{len(row)} " + " ".join(f"{word}:{n}" for word, n in row.items()) for row in rows)
    write(name, "\n".join(lines) + "\n")
    write("ap/vocab.txt", "\n".join(WORDS) + "\n")


INPUTS = {
    "20news-bydate.tar.xz": archive,
    "new-posts": folder,
    "answers.csv": lambda name: write_survey(name, 1500),
    "new-answers.csv": lambda name: write_survey(name, 40, seed=1),
    "speeches.jsonl": speeches,
    "groceries.csv": baskets,
    "ap/ap.dat": articles,
}
