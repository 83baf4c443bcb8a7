import shutil

import pytest

import hierdb


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    examples = [("red apple", "Food > Fruit"), ("steel saw", "Tools > Saws")]
    return hierdb.build(tmp_path_factory.mktemp("tiny") / "tiny.duckdb", examples).file


@pytest.fixture
def file(tiny, tmp_path):
    """A model of two examples, alone in its folder."""
    return shutil.copy(tiny, tmp_path / "model.duckdb")
