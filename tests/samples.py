"""Seeded random taxonomies, and what the tests use to look inside a model."""

import random

import pytest

import hierdb

WORDS = [f"w{number}" for number in range(30)]


def random_text(rng, longest=8):
    return " ".join(rng.choices(WORDS, weights=range(30, 0, -1), k=rng.randint(1, longest)))


def random_examples(seed, size=50):
    """Distinct (text, path) pairs: uneven depth, documents on inner nodes, repeated names."""
    rng = random.Random(seed)
    names = ["w1", "w2 w20", "w25", "label", "other label", "&"]
    paths = [" > ".join(rng.choices(names, k=rng.randint(1, 3))) for _ in range(14)]
    return sorted({(random_text(rng), rng.choice(paths)) for _ in range(size)})


def rows(model, query):
    return [tuple(row.values()) for row in model.sql(query).to_pylist()]


def assert_same_answers(model, texts, **options):
    """The in-memory executor and the SQL in the file agree."""
    with hierdb.open(model.file, in_memory=False) as stored:
        expected = stored.classify_many(texts, **options)
    found = model.classify_many(texts, **options)
    assert found.schema == expected.schema
    figures = [name for name in found.column_names if name.endswith("confidence")]
    tables = (each.drop_columns(figures).to_pylist() for each in (found, expected))
    for ours, theirs in zip(*tables, strict=True):
        assert ours == theirs, f"{ours} in memory, {theirs} in SQL"
    for name in figures:
        assert found[name].to_pylist() == pytest.approx(expected[name].to_pylist(), abs=2e-6)
    assert found["category"].null_count < len(found)


def assert_same_explanations(model, texts, **options):
    """The same for `explain`."""
    with hierdb.open(model.file, in_memory=False) as stored:
        for text in texts:
            found, expected = (each.explain(text, **options) for each in (model, stored))
            assert found and [list(row) for row in found] == [list(row) for row in expected]
            for ours, theirs in zip(found, expected, strict=True):
                assert ours["words"] == sorted(ours["words"], key=lambda word: -word["weight"])
                words = [
                    {w["word"]: w["weight"] for w in row.pop("words")} for row in (ours, theirs)
                ]
                assert ours.pop("entities", None) == theirs.pop("entities", None)
                assert ours == pytest.approx(theirs, abs=1e-5)
                for word in words[0] | words[1]:
                    assert words[0].get(word, 0) == pytest.approx(words[1].get(word, 0), abs=1e-5)


GOODS = [
    f"{aisle} > {aisle} {number}" for aisle in ("Food", "Tools", "Toys") for number in range(4)
]


def goods(seed, size, noise=0.3):
    """Distinct (text, path) pairs. A word is its category's own, or by `noise` any other's."""
    rng, found = random.Random(seed), {}
    while len(found) < size:
        truth = rng.randrange(len(GOODS))
        kinds = [rng.randrange(len(GOODS)) if rng.random() < noise else truth for _ in range(3)]
        text = " ".join(f"k{kind}w{rng.randrange(8)}" for kind in kinds)
        found[f"{text} s{seed}"] = GOODS[truth]
    return list(found.items())


def tagged(seed, size, noise=0.15):
    """Rows of texts with one to three categories, each of which gives the text three words."""
    rng, parts, found = random.Random(seed), iter(goods(seed, 3 * size, noise)), []
    for _ in range(size):
        chosen = [next(parts) for _ in range(rng.randint(1, 3))]
        text = " ".join(words for words, _ in chosen)
        found += [(text, path) for path in sorted({path for _, path in chosen})]
    return found


def label_sets(rows):
    sets = {}
    for text, path in rows:
        sets.setdefault(text, set()).add(path)
    return sets


def filler(seed, size):
    """Words that say nothing about the goods."""
    return " ".join(random.Random(seed).choices(WORDS, k=size))
