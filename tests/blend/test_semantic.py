"""The default method with a sentence embedding, which these tests download once."""

import csv
import math
import shutil

import numpy as np
import pytest

import hierdb
from hierdb.demo import EXAMPLES
from hierdb.methods.blend import DEFAULT_EMBEDDING
from hierdb.score.embedding import FILES

NAMES = [{"path": path} for path in ("Animals > Dogs", "Animals > Birds", "Vehicles > Boats")]


@pytest.fixture(scope="module")
def semantic_shop(embedder, tmp_path_factory):
    file = tmp_path_factory.mktemp("semantic") / "shop.duckdb"
    with hierdb.build(file, EXAMPLES, semantic=True) as model:
        yield model


def test_a_vector_does_not_depend_on_its_batch(embedder):
    together = embedder(["a puppy", "a young dog", "tax law " * 5000, ""])
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    assert embedder(["a puppy"])[0] == pytest.approx(together[0], abs=1e-5)
    assert together[0] @ together[1] > 0.5 > together[0] @ together[2]


def test_meaning_answers_where_no_word_is_shared(embedder, build, cli):
    assert build(taxonomy=NAMES).classify("puppy") == []
    model = build(taxonomy=NAMES, semantic=True)
    assert model.classify("puppy")[0].category == "Animals > Dogs"
    assert model.classify("puppy", under="Vehicles")[0].category == "Vehicles > Boats"
    assert model.classify("  ") == []
    assert "Vehicles > Boats" in cli("classify", model.file, "yacht").stdout
    assert "plain SQL answers without it" in cli("info", model.file).stdout


def test_plain_sql_answers_as_a_model_without_the_embedding(semantic_shop, shop):
    query = "FROM classify('leather case for a telescope', k := 3)"
    answers = semantic_shop.sql(query)
    assert answers.drop_columns("note") == shop.sql(query)
    assert "without the sentence embedding" in answers["note"][0].as_py()
    assert "note" not in semantic_shop.explain("leather case")[0]


def test_the_explanation_is_of_the_real_score(semantic_shop):
    answers = semantic_shop.classify("something to fry eggs in", k=100)
    explained = semantic_shop.explain("something to fry eggs in", k=100)
    assert [row["confidence"] for row in explained] == pytest.approx(
        [each.confidence for each in answers], abs=1e-5
    )
    total = 1 + sum(math.exp(row["score"]) for row in explained)
    assert math.exp(explained[0]["score"]) / total == pytest.approx(answers[0].confidence, abs=1e-5)
    assert "(meaning)" in [word["word"] for word in explained[0]["words"]]


def test_updates_embed_what_changed(embedder, build):
    model = build([("terrier", "Dogs"), ("yacht", "Boats")], semantic=True)
    model = hierdb.add(model, [("violin", "Instruments")])
    assert model.classify("cello")[0].category == "Instruments"
    model = hierdb.refit(hierdb.remove(model, category="Instruments"))
    assert [each.category for each in model.classify("puppy", k=5)][:1] == ["Dogs"]


def test_an_embedding_from_a_folder(embedder, build, tmp_path, monkeypatch):
    from huggingface_hub import try_to_load_from_cache

    (tmp_path / "mine" / "onnx").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(
        hierdb.ModelError, match=r"Cannot load the sentence model .*tokenizer\.json"
    ):
        build(taxonomy=NAMES, parameters={"embedding": "mine"})
    for file in FILES:
        shutil.copy(try_to_load_from_cache(DEFAULT_EMBEDDING, file), tmp_path / "mine" / file)
    model = build(taxonomy=NAMES, parameters={"embedding": "mine"})
    monkeypatch.chdir(tmp_path / "mine")
    assert model.classify("sparrow")[0].category == "Animals > Birds"
    tokenizer = tmp_path / "mine" / "tokenizer.json"
    tokenizer.write_bytes(tokenizer.read_bytes() + b" ")
    model.close()
    for use in (lambda: model.classify("sparrow"), lambda: hierdb.add(model, [("owl", "Animals")])):
        with pytest.raises(hierdb.ModelError, match="refit"):
            use()
    assert hierdb.refit(model).classify("sparrow")[0].category == "Animals > Birds"


def test_python_and_sql_are_each_calibrated_on_their_own_answers(semantic_shop, shop, tmp_path):
    sample = [(f"{row['text']} new", row["path"]) for row in csv.DictReader(EXAMPLES.open())][::3]
    semantic, plain = (
        hierdb.calibrate(shutil.copy(model.file, tmp_path / name), sample)
        for name, model in (("semantic", semantic_shop), ("plain", shop))
    )
    query = """FROM classify('leather case for a telescope', "precision" := 0.9)"""
    assert semantic.sql(query).drop_columns("note") == plain.sql(query)
    assert semantic.promise().step(0.9) != plain.promise().step(0.9)
    answers = semantic.classify_many([text for text, _ in sample], precision=0.9)
    assert answers["status"].to_pylist().count("filed") == semantic.promise().step(0.9).rows
