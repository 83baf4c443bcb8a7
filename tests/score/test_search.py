"""The search that skips long posting lists, against the plain sum over every posting."""

import random

import pytest

from tests.samples import WORDS, random_text

PLAIN = """
    SELECT text_id, category_id, sum(p_text * weight) AS score
    FROM terms JOIN _hierdb.bm25_weights('terms', $under, 1.2, 0.75) USING (term)
    GROUP BY text_id, category_id
    QUALIFY $size >= row_number() OVER (
        PARTITION BY text_id ORDER BY round(score, 8) DESC, category_id
    )
"""
SEARCHED = "FROM _hierdb.bm25_search('terms', $under, $size, 1.2, 0.75)"


@pytest.mark.parametrize("seed", range(2))
def test_the_search_finds_the_best_sums_and_breaks_ties_alike(build, stock, seed):
    rng = random.Random(seed)
    examples = [(random_text(rng, 4), f"t{n % 3} > c{rng.randrange(300)}") for n in range(500)]
    texts = [random_text(rng, 12) for _ in range(300)]
    texts += [*WORDS, "w0 " * 8 + "w1 " * 8 + "w2 " * 8, "w0 " * 9 + "w1", "w3 " * 10_000 + "w0"]
    with stock(build(examples, language="none")) as database:
        database.execute(
            "CREATE TEMP TABLE terms AS "
            "WITH texts AS (SELECT unnest(range(len($1))) AS text_id, unnest($1) AS text) "
            "FROM _hierdb.text_terms('texts')",
            [texts],
        )
        for size, under in [(1, None), (5, None), (5, "t1"), (12, None), (1000, None)]:
            plain, searched = (
                {row[:2]: row[2] for row in database.execute(query, values).fetchall()}
                for query in (PLAIN, SEARCHED)
                for values in [{"size": size, "under": under}]
            )
            assert len(plain) > len(texts) / 2
            assert searched == pytest.approx(plain, abs=3e-9)
