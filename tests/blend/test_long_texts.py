import random
from collections import Counter
from statistics import fmean

import pyarrow as pa
import pytest

import hierdb
from hierdb.blend.text.strings import Strings
from tests.samples import (
    GOODS,
    WORDS,
    assert_same_answers,
    assert_same_explanations,
    filler,
    goods,
    rows,
)


def misleading(seed, size, share=0.01):
    """Filler in which a share of the words are some category's."""
    rng = random.Random(seed)
    return " ".join(
        f"k{rng.randrange(12)}w{rng.randrange(8)}" if rng.random() < share else rng.choice(WORDS)
        for _ in range(size)
    )


def articles(seed, size):
    """Texts of twelve words on their category, among as many of filler."""
    parts = {path: [] for path in GOODS}
    for text, path in goods(seed, 5 * size, noise=0.1):
        parts[path].append(text.rpartition(" ")[0])
    return [
        (" ".join([*texts[start : start + 4], filler(start, 12)]), path)
        for path, texts in parts.items()
        for start in range(0, len(texts) - 3, 4)
    ]


def accuracy(model, labelled):
    found = model.classify_many([text for text, _ in labelled])["category"].to_pylist()
    return fmean(answer == path for answer, (_, path) in zip(found, labelled, strict=True))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with hierdb.build(tmp_path_factory.mktemp("long") / "m.duckdb", articles(0, 300)) as built:
        yield built


@pytest.mark.parametrize("size", [150, 450, 2000])
def test_front_matter_costs_little(model, size):
    clean = articles(1, 60)
    padded = [(f"{misleading(n, size)} {text}", path) for n, (text, path) in enumerate(clean)]
    assert accuracy(model, padded) > accuracy(model, clean) - 0.1 > 0.85


def test_a_title_does_not_drown(build):
    model, titles = build(goods(0, 400, noise=0.05)), goods(1, 100, noise=0)
    described = [
        (f"{text} {misleading(n, 450, 0.05)}", path) for n, (text, path) in enumerate(titles)
    ]
    assert accuracy(model, described) > 0.9


def test_the_end_of_a_book_is_read(model):
    text, path = articles(2, 20)[0]
    book = f"{filler(0, 60_000)} {text}"
    with hierdb.open(model.file, in_memory=False) as stored:
        assert model.classify(book)[0].category == stored.classify(book)[0].category == path


def test_examples_are_read_past_their_front_matter(build):
    front = filler(0, 450)
    train, test = ([(f"{front} {t}", p) for t, p in articles(seed, 100)] for seed in (0, 1))
    assert accuracy(build(train), test) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_an_opening_ends_with_the_commonest_late_words(build, seed):
    rng, known = random.Random(seed), [f"x{number}" for number in range(600)]
    model = build([(" ".join(known), "A"), ("saw", "B")])
    words = rng.choices([*known, "unknown"], k=rng.randint(401, 2000))
    late = Counter(word for word in words if word not in words[:400] and word != "unknown")
    expected = words[:400] + [word for word, _ in late.most_common(200)]

    text = " ".join(words)
    query = f"""WITH t AS (SELECT 0 AS text_id, '{text}' AS text),
        s AS (FROM _hierdb.text_words('t')) SELECT words FROM _hierdb.openings('s')"""
    assert rows(model, query) == [(expected,)]
    read = model.engine()._lexicon.words(Strings.of(pa.array(["saw", text, ""])))
    assert read.spelt() == ["saw", " ".join(expected), ""]


def long_texts():
    rng, own = random.Random(0), [text for text, _ in articles(3, 30)]
    sizes = 0, 1, 25, 36, 37, 399, 450, 2700
    texts = [f"{misleading(size, size)} {rng.choice(own)}" for size in sizes]
    return [*texts, *(misleading(size, size) for size in sizes), "zzqx " * 30, None]


@pytest.mark.parametrize("options", [{"k": 40}, {"min_confidence": 0.8}, {"under": "Toys", "k": 3}])
def test_sql_reads_the_same_passages(model, options):
    assert_same_answers(model, long_texts(), **options)


def test_sql_explains_the_same_passages(model):
    assert_same_explanations(model, long_texts()[4:7:2], k=8)


def test_one_text_and_its_explanation_get_the_answers_of_a_table(model):
    with hierdb.open(model.file, in_memory=False) as stored:
        for text in long_texts()[2:8:2]:
            expected = model.classify(text, 3)
            assert stored.classify(text, 3) == [pytest.approx(each, abs=2e-6) for each in expected]
            explained = model.explain(text, 3)
            assert [row["category"] for row in explained] == [each.category for each in expected]
            assert explained[0]["words"][0]["word"].startswith(
                f"k{GOODS.index(expected[0].category)}w"
            )
