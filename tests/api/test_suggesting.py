from collections import Counter

import pyarrow as pa
import pytest

import hierdb
from tests.samples import GOODS, goods

pytestmark = pytest.mark.slow


@pytest.fixture
def model(build):
    """It knows the food, and only the names of the rest."""
    food = [row for row in goods(0, 300, noise=0) if row[1].startswith("Food")]
    return build(food, taxonomy=[{"path": path} for path in GOODS])


def table(rows):
    return pa.table({"title": [text for text, _ in rows], "truth": [path for _, path in rows]})


def test_it_picks_one_of_each_common_kind_that_the_model_lacks(model):
    oddities = [(f"odd{number} rare{number}", "odd") for number in range(200)]
    picked = hierdb.suggest(model, table(goods(1, 600, noise=0) + oddities), 8, text="title")
    assert sorted(picked["truth"].to_pylist()) == GOODS[4:]


def test_rows_keep_their_columns_and_get_the_models_guesses(model):
    feed = [*goods(1, 29), ("k0w1 k1w1 k2w1", GOODS[0])]
    picked = hierdb.suggest(model, table(feed), 30, text="title").to_pylist()
    assert list(picked[0])[:4] == ["title", "truth", "path", "best_guess"]
    for row in picked:
        assert (row["title"], row["truth"]) in feed and row["path"] is None
        guesses = [row[name] for name in ("best_guess", "second_guess", "third_guess")]
        assert list(filter(None, guesses)) == [p.category for p in model.classify(row["title"], 3)]
    assert any(row["third_guess"] for row in picked)


def test_no_text_comes_twice_or_has_a_label(model, caplog):
    hierdb.add(model, [("taught", GOODS[0])])
    hierdb.calibrate(model, [("sampled", GOODS[0])])
    feed = ["Taught", "sampled", "one", "ONE ", "two", " ", None]
    picked = hierdb.suggest(model, feed, 5)["text"].to_pylist()
    assert sorted(text.lower().strip() for text in picked) == ["one", "two"]
    assert "only 2 different texts" in caplog.text


def test_a_random_sample_takes_every_row_alike(model):
    """Repeats too, and the rows of every batch."""
    feed = ["same"] * 100_000 + [f"{part} {n}" for part in ("middle", "end") for n in range(50_000)]
    drawn = hierdb.suggest(model, feed, 4000, random=True)["text"].to_pylist()
    counts = Counter(text.split()[0] for text in drawn)
    assert counts == pytest.approx({"same": 2000, "middle": 1000, "end": 1000}, abs=100)


@pytest.mark.parametrize("rows", [0, 5001, 1.5])
def test_a_number_of_rows_out_of_range_is_refused(model, rows):
    with pytest.raises(hierdb.UsageError, match="from 1 to 5,000"):
        hierdb.suggest(model, ["text"], rows)


def test_a_feed_without_texts_is_refused(model):
    with pytest.raises(hierdb.InputError, match="no row with a text"):
        hierdb.suggest(model, ["", " "])
