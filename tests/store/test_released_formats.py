"""A model of each released format version opens whole. The fixtures are never built again."""

import gzip
import json
from pathlib import Path

import duckdb
import pytest

import hierdb
from hierdb.store.settings import FORMAT_VERSION, write_settings
from tests.contents import counts, documents
from tests.samples import rows

pytestmark = pytest.mark.slow

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXAMPLES = 3


@pytest.fixture
def released(tmp_path):
    """format-1 has three examples, and a taxonomy with codes that also lists Tools > Hammer."""

    def released(name):
        file = tmp_path / f"{name}.duckdb"
        file.write_bytes(gzip.decompress((FIXTURES / f"{file.name}.gz").read_bytes()))
        return hierdb.open(file)

    return released


@pytest.mark.parametrize("name", ["format-1", "format-1-export"])
def test_version_1_answers_in_every_interface_and_stays_as_it_is(
    released, stock, cli, serving, name
):
    model = released(name)
    before = model.file.read_bytes()
    (answer,) = model.classify("apples")
    assert (answer.category, answer.code) == ("Food > Apple", "011")
    assert model.classify("fresh", min_confidence=0.7)[0].category == "Food"
    assert model.classify_many(["hammers"])["category"].to_pylist() == ["Tools > Hammer"]
    assert model.explain("apples")[0]["words"][0]["word"] == "apples"
    assert model.evaluate([("apples", "011")])[0].exact == 1
    assert model.branches("apples")[1]["own_confidence"] == answer.confidence
    assert model.tree(search="saws")["name"].to_pylist() == ["Saw"]
    assert "MACRO _hierdb.blend_signals(" in model.method_sql()
    for method in ("bm25", "lm", "passive", "aggressive"):
        assert model.classify("steel", method=method)[0].category == "Tools > Saw"
    with stock(model) as database:
        found = database.sql("SELECT category, confidence FROM classify('apples')").fetchall()
    assert found == [answer[:2]]
    done = cli("classify", model.file, "--input", "-", "--format", "jsonl", stdin=b"apples\n")
    assert json.loads(done.stdout)["confidence"] == answer.confidence
    with serving(model.file) as client:
        (row,) = client.post("/classify_many", json={"texts": ["apples"]}).json()
    assert row["confidence"] == answer.confidence
    assert model.file.read_bytes() == before


@pytest.mark.parametrize(
    ("write", "added"),
    [
        (hierdb.refit, 0),
        (lambda model: hierdb.add(model, [("rubber mallet", "022")]), 1),
        (lambda model: hierdb.remove(model, category="Tools > Saw"), -1),
        (lambda model: hierdb.move(model, "Tools", "Workshop"), 0),
        (lambda model: hierdb.enrich(model, [("apple", "Boskoop", 3)]), 0),
        (lambda model: hierdb.export(model, model.file.with_name("app.duckdb")), 0),
    ],
)
def test_any_write_migrates_version_1(released, write, added):
    model = write(released("format-1"))
    info = model.info()
    assert (info["format_version"], info["documents"]) == (FORMAT_VERSION, EXAMPLES + added)
    assert model.classify("apples")[0][::3] == ("Food > Apple", "011")


def test_a_write_that_fails_or_only_reads_leaves_version_1(released):
    model = released("format-1")
    before = model.file.read_bytes()
    with pytest.raises(hierdb.InputError):
        hierdb.add(model, [("jigsaw", "Tools > Sawz")])
    assert hierdb.audit(model).checked == EXAMPLES
    assert model.file.read_bytes() == before


def test_a_semantic_model_of_version_1_answers_as_it_did_and_keeps_all_that_it_holds(
    released, embedder
):
    model = released("format-1-everything")
    found = model.classify_many(["mango", "a baguette", "Durian", ""])
    assert found["code"].to_pylist() == ["1", "2", "1", None]
    # As release 1.0.0 gave them.
    assert found["confidence"][:3].to_pylist() == pytest.approx([0.9834, 0.9424, 0.939], abs=1e-3)
    assert model.classify("mango", under="Books")[0].confidence == pytest.approx(0.8798, abs=1e-3)
    assert model.explain("mango")[0]["confidence"] == pytest.approx(0.9834, abs=1e-3)

    before, texts = model.info(), documents(model)
    after = hierdb.add(model, [("crime novel", "Books")]).info()
    assert documents(model) == {*texts, ("crime novel", "Books")}
    for key in ("methods", "semantic", "documents_set_aside"):
        assert after[key] == before[key]
    assert rows(model, "FROM notes") == [("mine",)]
    assert model.classify("Pumpernickel", method="probase")[0].code == "2"
    assert model.entities("C# in depth") == ["C# in Depth"]


def test_a_sampled_model_of_version_1_keeps_its_counts_in_an_export(released, tmp_path):
    model = released("format-1")
    model.close()
    with duckdb.connect(model.file) as connection:
        connection.execute("UPDATE _hierdb.term_counts SET n = n * 1000")
        write_settings(connection, sample=EXAMPLES)
    exported = hierdb.export(model, tmp_path / "app.duckdb")
    assert counts(exported)["term_counts"] == counts(model)["term_counts"]


def test_another_stemmer_stems_every_word_again(build):
    model = build([("university", "Schools"), ("saw", "Tools")])
    model.close()
    with duckdb.connect(model.file) as connection:  # as PyStemmer 2.2 has it
        for table in ("words", "terms", "term_counts", "top_counts"):
            connection.execute(
                f"UPDATE _hierdb.{table} SET term = 'univers' WHERE term = 'universiti'"
            )
        write_settings(connection, stemmer="2.2.0")
    hierdb.add(model, [("universities", "Schools")])
    assert len(rows(model, "SELECT DISTINCT term FROM _hierdb.words WHERE word LIKE 'univ%'")) == 1


# format-2 has six examples in three categories with codes, every method, two entities, the
# meanings of 200 general words, a calibration sample and a table of the user's.
# Its projection, which only new words need, was rounded to keep it small. As 2.0.0 answered:
VERSION_2 = {
    "a skillet": ("007", pytest.approx(0.9582, abs=1e-4)),
    "hamer": ("011", pytest.approx(0.9969, abs=1e-4)),
    "Wusthof": ("004", pytest.approx(0.9996, abs=1e-4)),
}


@pytest.mark.parametrize("name", ["format-2", "format-2-export"])
def test_version_2_answers_as_it_did_and_stays_as_it_is(released, stock, name):
    model = released(name)
    before = model.file.read_bytes()
    with stock(model) as database:
        for text, expected in VERSION_2.items():
            (answer,) = model.classify(text)
            stored = database.execute("SELECT code, confidence FROM classify(?)", [text]).fetchone()
            assert (answer.code, answer.confidence) == expected == stored
    assert model.classify("frying pan", precision=0.9)[0].status == "filed"
    assert model.explain("a skillet")[0]["words"][0]["word"] == "skillet"
    methods = model.info()["methods"]
    assert len(methods) == 9 + (name == "format-2")
    for method in methods:
        assert model.classify("non-stick frying pan", method=method)[0].code == "007", method
    assert model.file.read_bytes() == before


def test_a_write_keeps_all_that_version_2_holds(released, embedder):
    model = released("format-2")
    before, texts = model.info(), documents(model)
    after = hierdb.add(model, [("rubber mallet", "011")]).info()

    assert documents(model) == {*texts, ("rubber mallet", "Tools > Hand Tools")}
    for key in ("methods", "vectors", "calibration_rows", "categories"):
        assert after[key] == before[key]
    assert rows(model, "FROM notes") == [("mine",)]
    assert model.entities("a Makita") == ["Makita"]
