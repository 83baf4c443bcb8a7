"""A misspelt word counts as a known one."""

import random

import pytest

from tests.samples import assert_same_answers, rows

LETTERS = "abcжю"


def edits(word):
    """Every word that is one edit away, by brute force."""
    for head, tail in ((word[:i], word[i:]) for i in range(len(word) + 1)):
        yield from (head + letter + tail[skip:] for letter in LETTERS for skip in (0, 1))
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])


def test_the_commonest_word_that_is_one_edit_away_is_meant(build):
    rng = random.Random(0)

    def words(count):
        return sorted({"".join(rng.choices(LETTERS, k=rng.randint(3, 7))) for _ in range(count)})

    known = rng.sample(words(200), 150)
    examples = [
        (f"{word} " * count, f"{count % 9} > {count}") for count, word in enumerate(known, 1)
    ]
    model = build(examples, language="none", vectors=False)
    asked = words(600)
    expected = {
        word: word
        if word in known or len(word) < 5
        else max(set(edits(word)) & set(known), key=known.index, default=word)
        for word in asked
    }
    query = f"""
        WITH texts AS (SELECT unnest({asked}) AS text, text AS text_id),
        split AS (FROM _hierdb.text_words('texts')), placed AS (FROM _hierdb.placed_words('split'))
        SELECT word, meant FROM _hierdb.understood_words('placed')"""
    assert dict(rows(model, query)) == expected
    assert sum(word != meant for word, meant in expected.items()) > 50
    assert_same_answers(model, asked + [" ".join(rng.sample(asked, 60)) for _ in range(20)], k=2)


@pytest.mark.parametrize("typed", ["hadphones", "haedphones", "headphonez", "xheadphones"])
def test_a_typo_is_nearly_as_sure_as_the_word(shop, typed):
    (right,), (found,) = shop.classify("cheap headphones"), shop.classify(f"cheap {typed}")
    assert found.category == right.category
    assert found.confidence > right.confidence / 2


def test_a_code_is_no_typo(build):
    model = build([("a1234", "First"), ("other", "Second")])
    query = """
        WITH texts AS (SELECT 0 AS text_id, 'a1235 othe7' AS text),
        split AS (FROM _hierdb.text_words('texts')), placed AS (FROM _hierdb.placed_words('split'))
        SELECT term FROM _hierdb.understood_words('placed')"""
    assert rows(model, query) == [(None,), (None,)]
    assert_same_answers(model, ["a1235", "othe7"])
