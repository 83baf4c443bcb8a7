"""The commands of docs/updating.md, run in order."""

import csv
import shlex
import subprocess

import pytest
from typer.testing import CliRunner

import hierdb
from hierdb.cli import app
from tests.contents import documents
from tests.pages import examples

pytestmark = pytest.mark.slow


def run(line):
    program, *arguments = shlex.split(line)
    if program != "hierdb":
        return subprocess.run(line, shell=True, check=True)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, *others = examples("updating.md", "sh")
    *_, removed, classified = map(run, first.splitlines())
    assert "has 3 documents" in removed.stderr
    assert "Home > Workshop > Hammers" in classified.stdout

    exec(examples("updating.md", "python")[0], {})
    hierdb.add("shop.duckdb", [("apple pear", "Food > Fruit"), ("red ripe apple", "Food > Bakery")])
    refit, tune, audit, _, exported = map(run, "".join(others).splitlines())
    assert [each.exit_code for each in (refit, tune, audit, exported)] == [0] * 4
    assert "Exact accuracy of bm25" in tune.stderr
    assert "Home > Workshop > Hammers" in exported.stdout

    with (tmp_path / "suspects.csv").open() as file:
        suspects = {(row["text"], row["category"]) for row in csv.DictReader(file)}
    assert ("red ripe apple", "Food > Bakery") in suspects
    run("hierdb remove shop.duckdb suspects.csv --path category")
    with hierdb.open("shop.duckdb") as model:
        assert not suspects & documents(model)

    for command in ("audit", "tune"):
        with pytest.raises(hierdb.UsageError, match="is an input"):
            run(f"hierdb {command} shop.duckdb --output shop.duckdb")
