"""The in-memory executor against the SQL in the file, which is the definition."""

import random

import pyarrow as pa
import pytest

from hierdb.blend.text.strings import CHUNK_BYTES, Strings
from hierdb.parallel import CHUNK
from tests.samples import (
    assert_same_answers,
    assert_same_explanations,
    random_examples,
    random_text,
    rows,
)

PIECES = [
    "apple",
    "apples",
    "Apple's",
    "APPLES",
    "running",
    "runner",
    "İstanbul",
    "ΣΟΦΟΣ",
    "σοφός",
    "straße",
    "Strasse",
    "café",
    "café",
    "ﬁne",
    "ｆｕｌｌ",
    "Ёлка",
    "ёлки",
    "新鲜苹果",
    "苹果",
    "ภาษาไทย",
    "हिन्दी",
    "مُحَمَّد",
    "한국어",
    "한",
    "a\xadb",
    "x²",
    "12,5",
    "😀",
    "✓",
    "_",
    "a_b",
    "-",
    "\x00",
    "\t",
    "\n",
    "\xa0",
    "\u200d",
    "́",
    "ǅ",
    "ẞ",
    "𠀀𠀁",
    "ﾌﾗｲﾊﾟﾝ",
    "フライパン",
    "C#",
    "c++",
    "+",
    "＃",
    "1½",
    "Lego™",
    "㍿",
    "e" + "\u0323\u0301" * 50,
    "http://www.example.org/a-b?c=d",
]


def scripts_text(rng):
    pieces = [rng.choice(PIECES) for _ in range(rng.randint(0, 6))]
    pieces += [chr(rng.choice([rng.randrange(0x20, 0x3100), rng.randrange(0xFB00, 0x1F700)]))]
    pieces += [rng.choice(PIECES) * 12] * (rng.random() < 0.1)
    rng.shuffle(pieces)
    return "".join(piece + rng.choice(["", " ", " "]) for piece in pieces)


@pytest.mark.parametrize("seed", range(3))
def test_random_taxonomies(build, seed):
    examples = random_examples(seed, size=[8, 60, 400][seed])
    model = build(examples, parameters={"shortlist": 4, "blend.candidates": 5})
    rng = random.Random(seed)
    texts = [random_text(rng, longest) for longest in [3, 10, 600] * 20] + ["", None, "zzqx"]
    assert_same_answers(model, texts, k=4)
    assert_same_answers(model, texts, k=3, min_confidence=0.3)
    under = max((path for _, path in examples), key=len).split(" > ")[0]
    assert_same_answers(model, texts, k=2, under=under, min_confidence=0.6)
    assert_same_explanations(model, texts[1:3])
    assert_same_explanations(model, texts[2:3], under=under)


@pytest.mark.parametrize("language", ["english", "none"])
def test_many_scripts(build, language):
    rng = random.Random(language)
    examples = [(scripts_text(rng), f"T{number % 3} > C{number % 11}") for number in range(120)]
    model = build(examples, language=language)
    texts = [scripts_text(rng) for _ in range(600)]
    texts += [change(text) for text, _ in examples for change in (str, str.upper, " {}\t".format)]
    assert_same_answers(model, texts, k=2)


def test_long_lists_are_left_out_of_the_search_alike(build):
    rng = random.Random(0)
    model = build([(random_text(rng, 30), f"T{n % 7} > C{n % 150}") for n in range(300)])
    assert_same_answers(model, [random_text(rng, 100) for _ in range(60)], k=3)
    assert_same_explanations(model, [random_text(rng, 100)])
    searched = """
        WITH t AS (SELECT 0 AS text_id, string_agg(word, ' ') AS text FROM _hierdb.words),
        l AS (FROM _hierdb.text_words('t')), o AS (FROM _hierdb.openings('l')),
        s AS (FROM _hierdb.placed_words('o')), p AS (FROM _hierdb.understood_words('s')),
        q AS (FROM _hierdb.text_features('p')),
        w AS (FROM _hierdb.blend_postings('q', NULL))
        SELECT count(*) / (SELECT count(*) FROM q) FROM _hierdb.searched_features('q', 'w', NULL)
    """
    assert 0 < rows(model, searched)[0][0] < 1


def test_one_text_equals_a_batch(shop):
    texts = ["wireless earbuds", "unseen teapots", "zzqx"]
    batch = shop.classify_many(texts, k=3).drop_null().to_pylist()
    singly = [(text, *each[:2]) for text in texts for each in shop.classify(text, k=3)]
    assert singly == [(row["text"], row["category"], row["confidence"]) for row in batch]


def test_repeated_texts_keep_their_rows(shop):
    distinct = ["wireless earbuds", "frying pan " * 9000, "", None, "zzqx", "Frying pan"]
    texts = random.Random(0).choices(distinct, k=40)
    once = {text: shop.classify_many([text], k=2).to_pylist() for text in distinct}
    assert shop.classify_many(texts, k=2).to_pylist() == [row for t in texts for row in once[t]]
    assert_same_answers(shop, texts, k=2)


def test_chunks_cover_texts_of_any_length_in_order():
    rng = random.Random(0)
    for longest in (1, 100, 10**4, 10**6):
        lengths = [rng.randrange(longest) for _ in range(min(2000, 10**7 // longest))]
        parts = Strings.of(pa.array(["x" * length for length in lengths])).chunks()
        assert [length for part in parts for length in lengths[part]] == lengths
        assert all(len(lengths[part]) <= CHUNK for part in parts)
        assert all(sum(lengths[part][:-1]) < CHUNK_BYTES for part in parts)
