"""A model's path works whatever its characters, or the message names the one that cannot."""

import os
import re
import shutil

import pytest

import hierdb
from tests.store.test_writing import BREAD, WRITES


def placed(tiny, file):
    file.parent.mkdir(exist_ok=True)
    return shutil.copy(tiny, file)


def test_odd_characters_work(tiny, tmp_path):
    odd = "~a *[1]{b,c}#%20'\";:$é\n"
    file = placed(tiny, tmp_path / odd / odd)
    with hierdb.export(hierdb.refit(hierdb.add(file, BREAD)), f"{file}.app") as export:
        assert export.classify("bread")[0].category == "Food > Bakery"
    assert sorted(each.name for each in file.parent.iterdir()) == [odd, f"{odd}.app"]


@pytest.mark.parametrize("name", ["what{}.duckdb", "what{}/model.duckdb"])
@pytest.mark.parametrize("character", ["?", "\\", os.fsdecode(b"\xff")], ids=ascii)
def test_a_write_names_the_character_that_duckdb_cannot_take(tiny, tmp_path, name, character):
    file = placed(tiny, tmp_path / name.format(character))
    for write in (*WRITES.values(), lambda out: hierdb.export(tiny, out)):
        with pytest.raises(hierdb.ModelError, match=re.escape(f"the {character!r} in that path")):
            write(file)
    assert list(file.parent.iterdir()) == [file]


def test_a_model_with_a_question_mark_can_be_read(tiny, tmp_path):
    with hierdb.open(placed(tiny, tmp_path / "a?b" / "c?.duckdb")) as model:
        assert model.info()["documents"] == 2


def test_a_backslash_does_not_open_another_model(tiny, tmp_path):
    placed(tiny, tmp_path / "a" / "b.duckdb")
    with pytest.raises(hierdb.ModelError, match="in that path"):
        hierdb.open(placed(tiny, tmp_path / "a\\b.duckdb"))


@pytest.mark.parametrize("name", ["x" * 250, "x" * 300 + "/model.duckdb"], ids=["file", "folder"])
def test_a_name_too_long_to_write(tmp_path, name):
    with pytest.raises(hierdb.ModelError, match="too long"):
        hierdb.build(tmp_path / name, BREAD)


def test_a_path_that_cannot_be_looked_at_is_not_called_missing(tmp_path):
    with pytest.raises(hierdb.ModelError, match="too long"):
        hierdb.open(tmp_path / ("x" * 300))
