"""A model of each released format version opens whole. The fixtures are never built again."""

import gzip
from pathlib import Path

import pytest

import hierdb

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def version_1(tmp_path):
    """Built from three examples, and a taxonomy with codes that also lists Tools > Hammer."""
    file = tmp_path / "model.duckdb"
    file.write_bytes(gzip.decompress((FIXTURES / "format-1.duckdb.gz").read_bytes()))
    with hierdb.open(file) as model:
        yield model


def test_version_1_classifies_in_python_and_in_sql(version_1, stock):
    (answer,) = version_1.classify("apples")
    assert (answer.category, answer.code) == ("Food > Apple", "011")
    assert version_1.classify("fresh", min_confidence=0.7)[0].category == "Food"
    assert version_1.classify("hammers")[0].category == "Tools > Hammer"
    for method in ("bm25", "lm", "passive", "aggressive"):
        assert version_1.classify("steel", method=method)[0].category == "Tools > Saw"
    with stock(version_1) as database:
        found = database.sql("SELECT category, confidence FROM classify('apples')").fetchall()
    assert found == [("Food > Apple", pytest.approx(answer.confidence, abs=2e-6))]


def test_version_1_can_be_updated_and_refitted(version_1):
    model = hierdb.refit(hierdb.add(version_1, [("rubber mallet", "022")]))
    assert model.classify("mallet")[0].category == "Tools > Hammer"
    assert model.info()["documents"] == 4
