import csv
import shutil

import pytest

import hierdb
from hierdb.demo import CONCEPTS, EXAMPLES
from hierdb.errors import InputError, ModelError, UsageError
from tests.samples import rows

NAMED = ["Galaxy Nexus spec", "Stratocaster", "kumquats", "ThinkPad and AirPods", "oolong"]


@pytest.fixture(scope="module")
def enriched(shop, tmp_path_factory):
    file = shutil.copy(shop.file, tmp_path_factory.mktemp("enriched"))
    with hierdb.enrich(file, CONCEPTS) as model:
        yield model


def test_the_default_method_files_names_that_no_example_holds(enriched):
    found = enriched.classify_many(NAMED[1:3])["category"].to_pylist()
    assert [path.rpartition(" > ")[2] for path in found] == ["Guitars", "Fruit"]


def test_texts_without_a_new_entity_keep_their_answers(shop, enriched):
    with EXAMPLES.open(encoding="utf-8") as file:
        texts = [*[row["text"] for row in csv.DictReader(file)][::5], "Andromeda zzqx"]
    before, after = (model.classify_many(texts, 3) for model in (shop, enriched))
    assert enriched.entities(texts[-1]) == ["Andromeda"]
    assert after["category"] == before["category"]
    assert after["confidence"].to_pylist() == pytest.approx(
        before["confidence"].to_pylist(), abs=1e-5
    )


@pytest.mark.parametrize("under", [None, "Electronics"])
def test_python_and_sql_weigh_entities_alike(enriched, under):
    with hierdb.open(enriched.file, in_memory=False) as by_sql:
        ours, theirs = (each.classify_many(NAMED, 2, under=under) for each in (enriched, by_sql))
    assert ours["category"] == theirs["category"]
    assert ours["confidence"].to_pylist() == pytest.approx(
        theirs["confidence"].to_pylist(), abs=1e-4
    )


def test_an_unknown_entity_and_a_missing_graph_are_named(shop, enriched):
    with pytest.raises(UsageError, match=r"no entity 'a Xperia case'\. It has 'Xperia'"):
        enriched.entity("a Xperia case")
    with pytest.raises(ModelError, match="Run: hierdb enrich"):
        shop.entity("Xperia")
    with pytest.raises(ModelError, match="Run: hierdb enrich"):
        shop.classify("Xperia", method="probase")


def test_a_graph_replaces_the_last_one_and_a_bad_one_changes_nothing(build):
    model = build([("mobile phone", "Phones"), ("steel saw", "Tools")])
    hierdb.enrich(model, [("phone", "Nexus", 3)])
    assert model.classify("nexus")[0].category == "Phones"
    with pytest.raises(InputError, match="the count is not a whole number"):
        hierdb.enrich(model, [("saw", "Nexus", "many")])
    assert model.classify("nexus")[0].category == "Phones"
    hierdb.enrich(model, [("unheard of", "Ryoba", 3)])
    assert rows(model, "SELECT name FROM _hierdb.entities") == [("Ryoba",)]
    assert model.classify("nexus ryoba") == []
