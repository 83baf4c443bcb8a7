import json
import math
import random
import shutil
from statistics import fmean

import pyarrow as pa
import pytest

import hierdb
from hierdb.blend.spec import COLUMN
from tests.samples import (
    GOODS,
    assert_same_answers,
    assert_same_explanations,
    filler,
    goods,
    label_sets,
    rows,
    tagged,
)

pytestmark = pytest.mark.slow

TEST = label_sets(tagged(1, 300))
NAMES = ["Mercury (planet)", "Solar system", "Sun", "Telescopes", "The", "Moons"]
STARS = [
    ("a hot small world", "Mercury (planet)"),
    ("a hot small world", "Solar system"),
    ("in orbit", "Mercury (planet)"),
    ("in orbit", "Solar system"),
    ("in orbit", "Sun"),
    ("craters", "Mercury (planet)"),
]


def answered(model, texts, **options):
    found = model.classify_many(list(texts), **options).to_pylist()
    return label_sets((row["text"], row["category"]) for row in found if row["category"])


@pytest.fixture
def copy(multi_label, tmp_path):
    return shutil.copy(multi_label.file, tmp_path / "copy.duckdb")


def with_second_labels(count, second=lambda path: GOODS[GOODS.index(path) - 1]):
    examples = goods(0, 40)
    return examples + [(text, second(path)) for text, path in examples[:count]]


@pytest.mark.parametrize(
    ("examples", "options", "kind"),
    [
        (with_second_labels(10), {}, "multi-label"),
        (with_second_labels(9), {}, "single-label"),
        (with_second_labels(40, lambda path: path.split(" > ")[0]), {}, "single-label"),
        (goods(0, 40) * 2 + with_second_labels(40), {}, "single-label"),
        ([("pilot", "Sea"), ("pilot", "Air")], {}, "single-label"),
        (with_second_labels(40), {"multi_label": False}, "single-label"),
        (goods(0, 40), {"multi_label": True}, "multi-label"),
    ],
    ids=["a fifth", "fewer", "ancestors", "light ones", "one text", "overridden", "asked for"],
)
def test_the_examples_show_the_kind(build, examples, options, kind):
    model = build(examples, **options)
    assert model.info()["kind"] == kind
    assert hierdb.refit(model).info()["kind"] == kind


def test_the_kind_follows_an_update(build, caplog):
    model = build(taxonomy=GOODS)
    with caplog.at_level("INFO"):
        hierdb.add(model, tagged(0, 30))
    assert model.info()["kind"] == "multi-label" and "now make it a multi-label" in caplog.text
    hierdb.remove(model, tagged(0, 30)[3:])
    assert model.info()["kind"] == "single-label"
    assert_same_answers(model, ["food 1 and toys 2"], k=3)


def test_a_threshold_gives_every_likely_category(multi_label):
    found = answered(multi_label, TEST, k=12, min_confidence=0.5)
    sets = [(found.get(text, set()), own) for text, own in TEST.items()]
    assert fmean(2 * len(a & b) / (len(a) + len(b)) for a, b in sets) > 0.85

    every = multi_label.classify_many(list(TEST), 12).to_pylist()
    assert found == label_sets((r["text"], r["category"]) for r in every if r["confidence"] >= 0.5)
    for low, high in ((0, 0.1), (0.1, 0.9), (0.9, 1)):
        some = [row for row in every if low < row["confidence"] <= high]
        right = fmean(row["category"] in TEST[row["text"]] for row in some)
        assert fmean(row["confidence"] for row in some) == pytest.approx(right, abs=0.08)


def test_no_answer_backs_off(multi_label):
    found = multi_label.classify_many(list(TEST), min_confidence=0.999)
    assert "review" in (statuses := found["status"].to_pylist()) and "broader" not in statuses


def test_a_taught_text_gets_all_its_categories(multi_label):
    taught = label_sets(tagged(0, 400))
    assert answered(multi_label, taught, k=12, min_confidence=0.98) == taught


def test_a_few_examples_are_enough(build):
    taught = tagged(0, 45, noise=0)
    test = label_sets(tagged(1, 50, noise=0))
    found = answered(build(taught), test, k=12, min_confidence=0.5)
    sets = [(found.get(text, set()), own) for text, own in test.items()]
    assert fmean(2 * len(a & b) / (len(a) + len(b)) for a, b in sets) > 0.8


def test_mentions_and_companions_by_hand(build):
    taxonomy = [{"path": name, "aliases": "our star" * (name == "Sun")} for name in NAMES]
    model = build(STARS, taxonomy=taxonomy, multi_label=True)
    text = f"Mercury, the sun and {filler(0, 900)} our star. A telescope, mercury; solar. System?"
    ((ids,), (signals,), _) = model.engine().signals(pa.array([text]))
    paths = dict(rows(model, "SELECT category_id, path FROM _hierdb.categories"))
    mentioned, accompanies = (
        {paths[id]: value for id, value in zip(ids, signals[:, COLUMN[name]], strict=True) if value}
        for name in ("mentioned", "accompanies")
    )
    once, twice = math.log(2), math.log(3)
    assert mentioned == pytest.approx(
        {"Mercury (planet)": twice, "Sun": twice, "Telescopes": once, "Solar system": once}
    )
    assert accompanies == pytest.approx(
        {
            "Mercury (planet)": once * 2 / 3 + twice / 2,
            "Solar system": twice * 2 / 4 + twice / 2,
            "Sun": twice / 4 + once / 3,
        }
    )
    assert_same_answers(model, [text, "moons of the sun", "the", "星 sun"], k=9)
    assert_same_explanations(model, [text], k=9)


def test_a_category_without_examples_is_found_by_its_name(build):
    model = build(STARS, taxonomy=NAMES, multi_label=True)
    (moons,) = (
        r for r in model.explain("moons, and more moons, in orbit", 6) if r["category"] == "Moons"
    )
    assert moons["confidence"] > 0.5
    assert {row["word"]: row["weight"] for row in moons["words"]}["(mentioned)"] > 0
    assert moons["confidence"] == pytest.approx(1 / (1 + math.exp(-moons["score"])), abs=1e-5)


def varied_texts():
    taught = [text for text, _ in tagged(0, 400)[:9]]
    named = ["food 1", "Toys 2 or tools 3, food 0", f"{filler(0, 700)} toys 1 k3w1 k3w2"]
    return [*list(TEST)[:40], *taught, *named, "zzqx", None]


@pytest.mark.parametrize(
    "options", [{"k": 12}, {"k": 3, "min_confidence": 0.9}, {"k": 2, "under": "Toys"}]
)
def test_sql_gives_the_same_answers(multi_label, options):
    assert_same_answers(multi_label, varied_texts(), **options)


def test_a_calibrated_model_keeps_its_promise(copy):
    feed = label_sets(tagged(3, 1000, noise=0.5))
    with hierdb.calibrate(copy, tagged(2, 600, noise=0.5)) as model:
        assert model.info()["calibration_rows"] == 600
        filed = answered(model, feed, precision=0.85)
        assert len(filed) > 100 and fmean(filed[text] <= feed[text] for text in filed) >= 0.85
        best = model.classify_many(list(feed), 3).to_pylist()
        right = fmean(row["category"] in feed[row["text"]] for row in best)
        assert fmean(row["confidence"] for row in best) == pytest.approx(right, abs=0.03)
        assert_same_answers(model, varied_texts(), k=4, min_confidence=0.2)
        assert_same_answers(model, varied_texts(), precision=0.85)
        assert_same_explanations(model, [tagged(0, 400)[0][0]])


def test_an_update_and_an_export_keep_the_kind(copy, tmp_path, caplog):
    text, own = next(iter(label_sets(tagged(0, 400)).items()))
    more = min(set(GOODS) - own)
    with hierdb.add(copy, [(text, more)]) as model:
        assert "already filed" not in caplog.text
        with hierdb.export(model, tmp_path / "small.duckdb") as small:
            assert answered(small, [text], k=12, min_confidence=0.9) == {text: own | {more}}
            assert_same_answers(small, varied_texts(), k=3)


def test_an_audit_finds_a_wrong_label_and_passes_right_ones(build):
    examples, rng = tagged(0, 200, noise=0), random.Random(0)
    sets, swapped = label_sets(examples), set()
    for place in range(0, 300, 60):
        text, path = examples[place]
        examples[place] = text, rng.choice(sorted(set(GOODS) - sets[text]))
        swapped.add((*examples[place], path))
    suspects = hierdb.audit(build(examples), 5).suspects
    assert {(each.text, each.category, each.suggestion) for each in suspects} == swapped


def test_tuning_goes_by_text(copy):
    tuning = hierdb.tune(copy, tagged(1, 300))
    assert tuning.texts == 300 and tuning.before.exact > 0.9


def test_the_command_line(cli, tmp_path):
    for name, seed in (("train", 0), ("test", 1)):
        lines = [f"{text},{path}" for text, path in tagged(seed, 80)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["text,path", *lines]))
    assert "multi-label" in cli("build", "m.duckdb", "train.csv").stderr
    assert "multi-label" in cli("info", "m.duckdb").stdout
    asked = "--top", 5, "--min-confidence", 0.5, "--format", "json"
    found = json.loads(cli("classify", "m.duckdb", "k0w1 k0w2 k0w3 k5w1 k5w2 k5w3", *asked).stdout)
    assert {row["category"] for row in found} == {GOODS[0], GOODS[5]}

    printed = cli("evaluate", "m.duckdb", "test.csv", "--report", "report.html").stdout
    assert "f1_at_5" in printed and "broader" not in printed
    assert "nDCG at 5" in (tmp_path / "report.html").read_text()
    suggested = cli("suggest", "m.duckdb", "--input", "test.csv", "--rows", 5, "--format", "json")
    assert len(json.loads(suggested.stdout)) == 5 and "Repeat a row" in suggested.stderr
    assert "multi-label" not in cli("build", "one.duckdb", "train.csv", "--single-label").stderr
