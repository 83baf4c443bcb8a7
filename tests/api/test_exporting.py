import random
import string

import duckdb
import numpy as np
import pytest

import hierdb
from hierdb.blend import narrowing
from hierdb.demo import TEXTS
from tests.contents import answers
from tests.samples import assert_same_answers, goods, rows


def test_an_export_answers_alike_and_holds_no_document(build, tmp_path, stock):
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(60)]
    examples = [(" ".join(rng.sample(words, 3)), f"Top > C{n % 4}") for n in range(24)]
    texts = [text for text, _ in examples]
    model = build(examples, methods=["deep", "centroid"])
    hierdb.add(model, taxonomy=[{"path": f"Top > C{n}"} for n in range(3)])  # sets some aside
    model.close()
    with duckdb.connect(model.file) as analyst:
        analyst.execute("CREATE TABLE notes AS SELECT 'a private note' AS note")

    def found_in(file):
        content = file.read_bytes()
        return [text for text in [*texts, "a private note"] if text.encode() in content]

    with hierdb.export(model, tmp_path / "app.duckdb") as export:
        assert found_in(model.file) and not found_in(export.file)
        # Compression can hide a text from a search of the bytes, so look in the tables too.
        for schema, name in rows(export, "SELECT schema_name, table_name FROM duckdb_tables()"):
            content = str(rows(export, f"FROM {schema}.{name}"))
            assert not [text for text in texts if text in content], name
        assert export.file.stat().st_size < model.file.stat().st_size / 3
        for method in (None, "aggressive", "centroid"):
            assert answers(export, texts, method=method) == answers(model, texts, method=method)
        query = f"FROM classify('{texts[0]}', k := 3)"
        with stock(export) as client:
            assert client.sql(query).fetchall() == rows(model, query)
        assert "deep" not in export.info()["methods"]
        for change in (hierdb.refit, hierdb.audit, hierdb.tune, lambda m: hierdb.add(m, examples)):
            with pytest.raises(hierdb.ModelError, match="is an export"):
                change(export)


def test_an_export_replaces_only_another_export(shop, tmp_path):
    app, full = tmp_path / "app.duckdb", tmp_path / "full.duckdb"
    full.write_bytes(shop.file.read_bytes())
    hierdb.export(shop, app)
    hierdb.export(shop, app)
    with duckdb.connect(app) as analyst:
        analyst.execute("CREATE TABLE mine (n INTEGER)")
    for source, out, message in [
        (full, full, "the model itself"),
        (app, app, "the model itself"),
        (shop, full, "a full model"),
        (shop, app, "of your own"),
    ]:
        before = out.read_bytes()
        with pytest.raises(hierdb.ModelError, match=message):
            hierdb.export(source, out)
        assert out.read_bytes() == before


SECRETS = [
    ("please charge card 4111 1111 2222 3333 before friday noon", "Mail > Billing"),
    ("please charge card 4111 1111 2222 3333 before friday noon", "Mail > Cards"),
    ("明天把合同寄给王经理", "Mail > Contracts"),
    ("please send a friday invoice", "Mail > Invoices"),
    ("ordered card reader before noon", "Mail > Orders"),
]


def test_no_text_can_be_read_in_order_from_an_export(build, tmp_path):
    model = build(SECRETS, methods=["top-down", "centroid"])
    exported = hierdb.export(model, tmp_path / "app.duckdb")
    assert rows(exported, "SELECT feature FROM _hierdb.blend_features WHERE kind = 1") == []
    tables = rows(exported, "SELECT table_name FROM duckdb_tables() WHERE schema_name = '_hierdb'")
    assert "合同" in str(rows(model, "FROM _hierdb.words"))
    assert [t for (t,) in tables if "合同" in str(rows(exported, f"FROM _hierdb.{t}"))] == []
    assert (
        rows(exported, "FROM _hierdb.blend_exact WHERE is_example AND fingerprint NOT NULL") == []
    )

    # What training added to a word does not depend on where the word stood.
    steps = rows(
        exported,
        """SELECT trained - search FROM _hierdb.blend_weights
        JOIN _hierdb.blend_features USING (feature_id) JOIN _hierdb.categories USING (category_id)
        WHERE name = 'Billing' AND kind = 0 AND feature IN ('charg', '4111', '2222', '3333')""",
    )
    assert len(steps) == 4 and np.ptp(steps) < 1e-5 < abs(steps[0][0])
    texts = [text for text, _ in SECRETS]
    assert exported.classify_many(texts)["category"] == model.classify_many(texts)["category"]
    assert_same_answers(exported, texts, k=2)


def test_an_export_knows_the_test_texts_that_it_was_built_from(build, tmp_path):
    exported = hierdb.export(build(SECRETS), tmp_path / "app.duckdb")
    tests = [(SECRETS[3][0].upper(), "Mail > Invoices"), ("an invoice", "Mail > Invoices")]
    assert exported.evaluate(tests)[0].seen_texts == 1


def test_a_large_model_is_rounded_unless_exact(shop_with_vectors, tmp_path, monkeypatch):
    monkeypatch.setattr(narrowing, "LARGE_MODEL_WEIGHTS", 1000)
    model, texts = shop_with_vectors, [f"{text}, new" for text in [*TEXTS, "a skillet"]]
    with (
        hierdb.export(model, tmp_path / "exact.duckdb", exact=True) as exact,
        hierdb.export(model, tmp_path / "rounded.duckdb") as rounded,
    ):
        assert answers(exact, texts) == answers(model, texts)
        assert rounded.file.stat().st_size < 0.7 * exact.file.stat().st_size
        found, expected = (each.classify_many(texts).to_pydict() for each in (rounded, model))
        assert found["category"] == expected["category"]
        assert found["confidence"] == pytest.approx(expected["confidence"], abs=0.1)
        assert_same_answers(rounded, texts, k=3)


def test_a_rounded_export_promises_by_its_own_answers(calibrated, tmp_path, monkeypatch):
    monkeypatch.setattr(narrowing, "LARGE_MODEL_WEIGHTS", 0)
    texts = [text for text, _ in goods(1, 1000)]
    with hierdb.export(calibrated, tmp_path / "rounded.duckdb") as rounded:
        filed = rounded.classify_many(texts, precision=0.9)["category"].drop_null()
        assert rounded.promise().step(0.9).rows == len(filed)
        assert rounded.promise().step(0.9) != calibrated.promise().step(0.9)
