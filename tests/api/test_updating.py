import random

import pytest

import hierdb
from hierdb.count import counting
from hierdb.methods import preparing
from tests.contents import answers, counts, documents
from tests.samples import random_examples, random_text, rows

pytestmark = pytest.mark.slow

FOOD = [
    ("red apple", "Food > Fruit"),
    ("ripe pear", "Food > Fruit"),
    ("rye bread", "Food > Bakery"),
    ("steel saw", "Tools > Saws"),
]


def below(path, root):
    return f"{path} > ".startswith(f"{root} > ")


def nodes(paths):
    levels = [path.split(" > ") for path in paths]
    return sorted({" > ".join(names[: i + 1]) for names in levels for i in range(len(names))})


def change_at_random(rng, model, examples, kind):
    """Make one change to the model, and return the examples with the same change."""
    branch = rng.choice(nodes(path for _, path in examples))
    if kind == "add":
        new = random_examples(rng.random(), 12) + rng.sample(sorted(examples), 2)
        hierdb.add(model, new)
        return examples | set(new)
    if kind == "remove":
        unwanted = [*rng.sample(sorted(examples), len(examples) // 3), ("absent", branch)]
        hierdb.remove(model, unwanted)
        return examples - set(unwanted)
    if kind == "prune":
        hierdb.remove(model, category=branch)
        return {(text, path) for text, path in examples if not below(path, branch)}
    other = rng.choice(nodes(path for _, path in examples))
    target = other if kind == "merge" else rng.choice([f"{other} > w3 moved", "w4 top > w5"])
    hierdb.move(model, branch, target)
    return {
        (text, target + path[len(branch) :] if below(path, branch) else path)
        for text, path in examples
    }


@pytest.mark.parametrize("seed", range(2))
def test_any_changes_leave_the_counts_of_a_fresh_build_and_refit_its_answers(build, seed):
    rng = random.Random(seed)
    examples = set(random_examples(seed))
    model = build(sorted(examples))
    for kind in rng.sample(["add", "remove", "prune", "move", "merge"], 5):
        examples = change_at_random(rng, model, examples, kind)
        assert documents(model) == examples
    fresh = build(sorted(examples))
    assert counts(model) == counts(fresh)

    texts = [random_text(rng) for _ in range(30)]
    assert {row["category"] for row in answers(model, texts)} <= {None, *(p for _, p in examples)}
    hierdb.refit(model)
    assert answers(model, texts) == answers(fresh, texts)
    assert answers(model, texts, method="aggressive") == answers(fresh, texts, method="aggressive")


def test_counting_in_slices_gives_the_same_counts(build, monkeypatch):
    whole = build(random_examples(3))
    monkeypatch.setattr(counting, "SLICE_BYTES", 200)
    assert counts(build(random_examples(3))) == counts(whole)


def test_a_new_category_answers_at_once_and_adding_again_changes_nothing(build):
    model = build(FOOD)
    assert not model.info()["refit_due"]
    new = [("claw hammer", "tools>Hammers"), FOOD[0]]
    hierdb.add(model, new, separator=">")
    assert model.classify("hammer")[0].category == "Tools > Hammers"
    assert model.sql("FROM classify('hammer')")["category"].to_pylist() == ["Tools > Hammers"]
    assert (model.info()["changes_since_fit"], model.info()["refit_due"]) == (0, False)

    before = model.file.read_bytes()
    hierdb.add(model, new, separator=">")
    assert model.file.read_bytes() == before


def test_methods_are_told_what_changed(build, monkeypatch):
    model, told = build(FOOD), []
    ids = dict(rows(model, "SELECT path, category_id FROM _hierdb.categories"))
    queries = ("FROM work_changes", "FROM work_changed_categories")
    refresh = preparing.refresh

    def listening(connection):
        told.append([set(connection.sql(query).fetchall()) for query in queries])
        refresh(connection)

    monkeypatch.setattr(preparing, "refresh", listening)
    hierdb.move(model, "Food > Bakery", "Tools > Saws")
    hierdb.move(model, "Food", "Shop > Food")
    bakery, saws = ids["Food > Bakery"], ids["Tools > Saws"]
    assert told == [
        [{(bakery, "rye bread", -1), (saws, "rye bread", 1)}, {(bakery,)}],
        [set(), {(ids["Food"],), (ids["Food > Fruit"],), (len(ids),)}],
    ]


def listing(*entries):
    return [dict(zip(("path", "code", "aliases"), entry, strict=True)) for entry in entries]


FIRST = listing(
    ("Food", "1", ""),
    ("Food > Fruit", "11", "orchard"),
    ("Food > Bakery", "", ""),
    ("Tools > Saws", "21", ""),
    ("Tools > Drills", "22", ""),
)


def test_documents_follow_their_categories_through_a_changed_taxonomy(build, caplog):
    model = build(FOOD, taxonomy=FIRST)
    second = listing(
        ("Groceries", "1", ""),
        ("Fresh > Fruits", "11", "grove"),
        ("Groceries > Bakery", "", ""),
        ("Garden > Spades", "31", ""),
    )
    hierdb.add(model, [("long spade", "31")], taxonomy=second, prune=True)
    kept = [
        ("red apple", "Fresh > Fruits"),
        ("ripe pear", "Fresh > Fruits"),
        ("rye bread", "Groceries > Bakery"),
        ("long spade", "Garden > Spades"),
    ]
    assert counts(model) == counts(build(kept, taxonomy=second))
    assert model.classify("steel saw drills", 10) == []
    assert "set aside" in caplog.text and "Tools > Saws" in caplog.text

    hierdb.refit(model)
    assert model.info()["documents_set_aside"] == 1
    hierdb.add(model, taxonomy=FIRST, prune=True)
    assert documents(model) == set(FOOD)
    hierdb.move(model, "Garden > Spades", "22")
    assert documents(model) == {*FOOD, ("long spade", "Tools > Drills")}
    assert model.info()["documents_set_aside"] == 0


def test_a_taxonomy_adds_and_updates_and_removes_nothing(build, caplog):
    model = build(FOOD, taxonomy=FIRST)
    part = listing(
        ("Garden > Saws", "31", ""), ("Groceries", "1", ""), ("tools > saws", "", "blade")
    )
    hierdb.add(model, [("cordless", "22")], taxonomy=part)
    assert "the taxonomy lacks: 3" in caplog.text and "--prune" in caplog.text
    whole = listing(
        ("Groceries", "1", ""),
        ("Groceries > Fruit", "11", "orchard"),
        ("Groceries > Bakery", "", ""),
        ("Tools > Saws", "21", "blade"),
        ("Tools > Drills", "22", ""),
        ("Garden > Saws", "31", ""),
    )
    moved = [(text, path.replace("Food", "Groceries")) for text, path in FOOD]
    assert counts(model) == counts(build([*moved, ("cordless", "22")], taxonomy=whole))
    with pytest.raises(hierdb.UsageError, match="give --taxonomy"):
        hierdb.add(model, FOOD, prune=True)


def test_a_move_keeps_the_listing_and_may_change_the_case_alone(build):
    model = build(FOOD, taxonomy=FIRST)
    hierdb.move(model, "11", "food > FRUIT")
    assert model.classify("orchard")[0][::3] == ("Food > FRUIT", "11")
    with pytest.raises(hierdb.InputError, match="nearest is 'Tools > Saws'"):
        hierdb.add(model, [("jigsaw", "Tools > Sawz")])


@pytest.mark.parametrize("small", [0, 10**9])
def test_a_removed_text_and_its_words_leave_every_table_and_the_file(build, monkeypatch, small):
    monkeypatch.setattr(preparing, "SMALL_MODEL_DOCUMENTS", small)
    monkeypatch.setattr(preparing, "MOST_CHANGED", 1)
    secret = "Zq7xv9 Wk2jp4!"
    model = build([*FOOD, (secret, "Food > Fruit")], methods=["top-down", "deep", "cosine"])
    hierdb.enrich(model, [("bread", "Pumpernickel", 5)])

    def holders():
        tables = rows(model, "SELECT table_name FROM duckdb_tables() WHERE schema_name = '_hierdb'")
        return {t for (t,) in tables if "q7xv" in str(rows(model, f"FROM _hierdb.{t}"))}

    assert holders() > {"documents", "top_down_weights", "centroids", "blend_features"}
    assert secret.encode() in model.file.read_bytes()
    hierdb.remove(model, [(secret, "Food > Fruit")])
    assert holders() == set()
    assert b"q7xv" not in model.file.read_bytes()


def test_mistakes_are_named_and_change_nothing(build):
    model = build(FOOD)
    before = model.file.read_bytes()
    for message, change in {
        "nothing to add": lambda: hierdb.add(model),
        "Say what to remove": lambda: hierdb.remove(model),
        "no category, so nothing": lambda: hierdb.remove(model, FOOD),
        "nearest is 'Food'": lambda: hierdb.remove(model, category="Fod"),
        "path is empty": lambda: hierdb.move(model, "Food", " "),
        "limit is 64": lambda: hierdb.move(model, "Food", " > ".join("x" * 64)),
    }.items():
        with pytest.raises(hierdb.UsageError, match=message):
            change()
    assert model.file.read_bytes() == before


def test_refit_keeps_the_language_the_parameters_and_the_graph(build):
    model = build(FOOD, language="german", parameters={"lm.mu": 7})
    hierdb.enrich(model, [("bread", "Pumpernickel", 5), ("saw", "Ryoba", 3)])
    hierdb.move(model, "Tools", "Workshop")
    hierdb.refit(model, methods="cosine", parameters={"bm25.b": 0.5})
    info = model.info()
    assert info["language"] == "german"
    assert (info["methods"]["lm"]["mu"], info["methods"]["bm25"]["b"]) == (7, 0.5)
    assert model.classify("Ryoba", method="probase")[0].category == "Workshop > Saws"
    assert model.classify("pear", method="cosine")[0].category == "Food > Fruit"
