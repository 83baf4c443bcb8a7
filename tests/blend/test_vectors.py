"""Word vectors: pretrained, trained, stored and searched."""

import random
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pytest

import hierdb
from hierdb import jit
from hierdb.blend.spec import COLUMN, CONSTANTS, ROLES
from hierdb.demo import EXAMPLES
from hierdb.methods import preparing
from tests.samples import assert_same_answers, assert_same_explanations, random_examples, rows

NAMES = [{"path": path} for path in ("Animals > Dogs", "Animals > Birds", "Vehicles > Boats")]
TEXTS = ["a sparrow", "yatcht and dinghy", "the", "zzqx", "", None, "puppy " * 500, "Crème 苹果"]


def best(model, text, **options):
    return model.classify(text, **options)[0].category


def accuracy(model, held_out):
    return model.evaluate(held_out)[0].exact


@pytest.fixture(scope="module")
def split(diagnoses):
    """Every fourth term of a code is held out."""
    placed = [(n % 4, (term, p)) for p, terms in diagnoses.items() for n, term in enumerate(terms)]
    return [row for n, row in placed if n != 1], [row for n, row in placed if n == 1]


@pytest.fixture(scope="module")
def diagnoser(split, word_model, tmp_path_factory):
    file = tmp_path_factory.mktemp("diagnoses") / "model.duckdb"
    with hierdb.build(file, split[0], parameters=word_model) as model:
        yield model


@pytest.fixture
def offline(tmp_path):
    """The environment of a machine that has neither a network nor a cache."""
    empty, kernels = str(tmp_path / "empty"), str(jit.cache_folder().parent)
    caches = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"), empty)
    return caches | {"HF_HUB_OFFLINE": "1", "HIERDB_WORD_MODEL": "", "NUMBA_CACHE_DIR": kernels}


def test_a_default_build_knows_words_that_it_was_not_given(word_model, cli, tmp_path):
    (tmp_path / "tree.txt").write_text("\n".join(row["path"] for row in NAMES))
    for name, *options in (("with",), ("without", "--no-vectors")):
        cli("build", name, "--taxonomy", "tree.txt", *options, env={"HIERDB_WORD_MODEL": ""})
    with hierdb.open(tmp_path / "with") as model, hierdb.open(tmp_path / "without") as plain:
        assert [best(model, text) for text in ("puppy", "sparorw", "yacht")] == [
            row["path"] for row in NAMES
        ]
        assert best(model, "puppy", under="Vehicles") == "Vehicles > Boats"
        assert plain.classify("puppy") == []
        assert word_model["word_model"] in model.info()["vectors"]
        assert plain.info()["vectors"].startswith("none")
        assert model.file.stat().st_size - plain.file.stat().st_size < 10_000_000


def test_another_form_of_a_rare_word_has_its_meaning(build, word_model):
    model = build(taxonomy=[*NAMES, {"path": "Music > Theremins"}], parameters=word_model)
    _, signals, _ = model.engine().signals(pa.array(["theremin", "theremins"]))
    one, many = signals[:, 0, COLUMN["vector_name"]]
    assert one == many > 0.9
    assert_same_answers(model, ["theremin", "theremins", "old theremin boat"], k=2)


def test_sql_answers_alike(diagnoser, split):
    texts = [text for text, _ in split[1][:200]] + TEXTS
    assert_same_answers(diagnoser, texts, k=3)
    assert_same_answers(diagnoser, texts, min_confidence=0.8)
    assert_same_answers(diagnoser, texts, k=2, under=split[1][0][1].split(" > ")[0])
    assert_same_explanations(diagnoser, texts[:4])


def test_the_signals_are_cosines_with_the_stored_prototypes(shop_with_vectors):
    model, words = shop_with_vectors, ["piano", "violin"]

    def total(query):
        return sum(weight * np.array(vector, float) for weight, vector in rows(model, query))

    meanings = total(f"SELECT weight, vector FROM _hierdb.blend_meanings WHERE word IN {words}")
    padded = [f"_{word}_" for word in words]
    grams = [word[at : at + 4] for word in padded for at in range(len(word) - 3)]
    features = total(f"""
        SELECT weight, vector
        FROM _hierdb.blend_vectors JOIN _hierdb.blend_features USING (feature_id)
        WHERE feature IN CASE kind WHEN 2 THEN {grams} ELSE {words} END""")
    (candidates,), (signals,), _ = model.engine().signals(pa.array([" ".join(words)]))
    for role, text in zip(ROLES, [meanings + features] * 2 + [meanings] * 2, strict=True):
        length = np.hypot(np.linalg.norm(text), CONSTANTS["vector_padding"] * 2**16)
        stored = rows(
            model,
            f"""
            SELECT list(vector) FROM _hierdb.blend_prototypes
            WHERE category_id = {candidates[0]} AND role = '{role}'""",
        )[0][0]
        expected = (stored @ text / np.linalg.norm(stored, axis=1)).max() / length
        assert expected > 0.1
        assert signals[0, COLUMN[f"vector_{role}"]] == pytest.approx(expected, abs=0.01)


def test_training_helps_with_and_without_a_word_model(diagnoser, split, build):
    training, held_out = split
    plain, trained = (accuracy(build(training, vectors=on), held_out) for on in (False, True))
    assert plain + 0.02 < trained < accuracy(diagnoser, held_out)


def test_vectors_that_do_not_help_are_left_out(build, word_model):
    rng = random.Random(0)
    examples = [(f"w{n % 20} w{rng.randrange(20, 99)} w{n}x", f"c{n % 20}") for n in range(2500)]
    model = build(examples, parameters=word_model)
    assert model.info()["vectors"] == "none, as held-out examples showed no clear gain"
    for table in ("meanings", "vectors", "prototypes"):
        assert rows(model, f"SELECT count(*) FROM _hierdb.blend_{table}") == [(0,)]
    assert best(model, "w7") == "c7"


def test_a_text_that_belongs_nowhere_gets_no_sure_answer(diagnoser, shop):
    products = [text for (text,) in rows(shop, "SELECT text FROM _hierdb.documents")]
    assert diagnoser.classify_many(products)["confidence"].fill_null(0).to_numpy().mean() < 0.15
    sure = diagnoser.classify_many(products, min_confidence=0.9)["category"]
    assert sure.null_count > 0.95 * len(products)


def test_explain_shows_the_nearest_example(build, word_model, cli, tmp_path):
    examples = [("young dog", "Pets"), ("tropical fish tank", "Pets"), ("sailing boat", "Hobbies")]
    model = build(examples, parameters=word_model)
    first, *_ = model.explain("aquarium for goldfish")
    assert first["nearest_example"] == "tropical fish tank"
    assert first["words"][0]["word"] in ("aquarium", "goldfish")
    assert "young dog" in cli("explain", model.file, "puppy", "--top", 1).stdout
    with hierdb.export(model, tmp_path / "app.duckdb") as app:
        assert app.explain("aquarium for goldfish")[0] == first | {"nearest_example": None}
        assert rows(app, "SELECT count(fingerprint) FROM _hierdb.blend_prototypes") == [(0,)]


def test_the_server_shows_no_training_text(shop_with_vectors, serving):
    with serving(shop_with_vectors.file) as client:
        served = client.post("/explain", json={"text": "a skillet"}).json()
    assert served[0]["words"] and "nearest_example" not in served[0]


def test_examples_vectors_do_not_depend_on_the_order_of_words(build, word_model):
    texts = ["red oak dining table", "dining table red oak", "table oak dining red"]
    model = build([(text, "Tables") for text in texts] + [("saw", "Tools")], parameters=word_model)
    query = """SELECT count(*), count(DISTINCT vector) FROM _hierdb.blend_prototypes
        WHERE fingerprint IN (SELECT fingerprint FROM _hierdb.documents WHERE text <> 'saw')"""
    assert rows(model, query) == [(3, 1)]


def test_a_removed_word_is_gone(build, word_model):
    model = build([("zolpidemix pills", "Drugs"), ("oak table", "Home")], parameters=word_model)
    query = """SELECT word FROM _hierdb.blend_meanings
        UNION ALL SELECT word FROM _hierdb.blend_spellings"""
    assert rows(model, query).count(("zolpidemix",)) == 2
    assert ("zolpidemix",) not in rows(hierdb.remove(model, category="Drugs"), query)


@pytest.mark.parametrize("has_meanings", [True, False])
def test_an_update_goes_on_from_the_stored_vectors(
    diagnoser, split, build, tmp_path, monkeypatch, has_meanings
):
    diagnoser = diagnoser if has_meanings else build(split[0])
    monkeypatch.setattr(preparing, "SMALL_MODEL_DOCUMENTS", 0)
    added = list({path: (text, path) for text, path in split[1]}.values())[::8]
    added.append(("quuxitis of the flange", added[0][1]))
    features = "SELECT feature_id, weight, vector FROM _hierdb.blend_vectors ORDER BY 1"
    with hierdb.add(shutil.copy(diagnoser.file, tmp_path / "copy"), added) as model:
        assert model.info()["changes_since_fit"] == len(added)
        before, after = rows(diagnoser, features), rows(model, features)
        assert after[: len(before)] == before and len(after) > len(before)
        assert best(model, "acute quuxitis") == added[0][1]
        others = [row for row in split[1] if row not in added]
        assert accuracy(model, others) > accuracy(diagnoser, others) - 0.015
        assert_same_answers(model, [f"mild {text}" for text, _ in added], k=2)


def test_a_build_without_network_or_cache_goes_on(cli, offline):
    assert "without general word vectors" in cli("build", "m", EXAMPLES, env=offline).stderr
    assert "could not be loaded" in cli("info", "m").stdout
    assert "Boots" in cli("classify", "m", "hiking boots").stdout
    named = cli("build", "n", EXAMPLES, "--set", "word_model=no/such", env=offline, status=1)
    assert "no/such" in named.stderr


def test_a_model_keeps_its_meanings_offline(build, word_model, cli, offline, tmp_path):
    file = build(taxonomy=NAMES, parameters=word_model).file
    (tmp_path / "more.csv").write_text("text,path\nquuxish galleon,Vehicles > Boats\n")
    assert "vectors stay" in cli("add", file, "more.csv", env=offline).stderr
    cli("refit", file, env=offline)
    done = cli("classify", file, "puppy", "owl", env=offline | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "Dogs" in done.stdout and "Birds" in done.stdout
    assert "hierdb.blend" in done.stderr and "onnx" not in done.stderr


def test_vectors_can_be_taken_out_and_put_back(build, word_model):
    model = hierdb.refit(
        build(taxonomy=NAMES, parameters=word_model), parameters={"vectors": False}
    )
    assert model.classify("puppy") == []
    assert best(hierdb.refit(model, parameters={"vectors": True}), "puppy") == "Animals > Dogs"


def test_order_and_threads_do_not_change_the_vectors(build, word_model):
    examples, query = random_examples(1, size=300), "FROM _hierdb.blend_prototypes ORDER BY ALL"
    one, two = (
        build(examples[::step], threads=n, parameters=word_model) for n, step in ((1, 1), (2, -1))
    )
    assert rows(one, query) == rows(two, query) != []


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE _hierdb.blend_prototypes SET cell = 99",
        "UPDATE _hierdb.blend_prototypes SET category_id = 9999",
        "UPDATE _hierdb.blend_prototypes SET role = 'x'",
        "UPDATE _hierdb.blend_vectors SET feature_id = 9999999",
        "UPDATE _hierdb.blend_vectors SET vector = vector[2:]",
        "UPDATE _hierdb.blend_cells SET cell = 5",
    ],
)
def test_damaged_vectors_are_refused(shop_with_vectors, tmp_path, edit):
    file = Path(shutil.copy(shop_with_vectors.file, tmp_path))
    with duckdb.connect(file) as database:
        database.execute(edit)
    with pytest.raises(hierdb.ModelError, match="damaged"), hierdb.open(file) as model:
        model.classify("puppy")
