"""The README, the tutorial and the other general pages say what the product does."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from hierdb.blend import spec
from hierdb.methods import blend
from tests.cli import reference
from tests.pages import examples
from tests.programs import DOCS

README = DOCS.parent / "README.md"


def shell(script, folder):
    launcher = 'hierdb() { "$PYTHON" -m hierdb "$@"; }\n'
    environment = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run(
        ["bash", "-ec", launcher + script], cwd=folder, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def without_numbers(table):
    return [re.sub(r"[\d.\s-]+", " ", line) for line in table.strip().splitlines()]


@pytest.fixture
def as_by_default(word_model, monkeypatch):
    monkeypatch.delenv("HIERDB_WORD_MODEL")


def test_the_readme_shows_real_results(tmp_path, as_by_default):
    shell("hierdb demo", tmp_path)
    for session in examples(README, "console"):
        command, _, shown = session.removeprefix("$ ").partition("\n")
        assert without_numbers(shell(command, tmp_path)) == without_numbers(shown)
    (query,) = examples(README, "sql")
    with duckdb.connect(tmp_path / "demo.duckdb", read_only=True) as database:
        found = [row[2] for row in database.sql(query).fetchall()]
    assert found == re.findall(r"^-- \d +\d +(.+?)  ", query, re.MULTILINE)


def test_the_tutorial_runs(tmp_path, as_by_default):
    printed = shell("".join(examples("tutorial.md", "sh")), tmp_path)
    query = f"""
        SELECT count(*), count(category), avg((category = path)::INTEGER)
        FROM '{tmp_path}/filed.csv' JOIN '{tmp_path}/answers.csv' USING (text)"""
    ((rows, filed, precision),) = duckdb.sql(query).fetchall()
    assert rows == 2000 and 500 < filed < rows and precision >= 0.9
    assert re.search(rf"^filed +{filed}$", printed, re.MULTILINE)


def test_the_python_page_runs(tmp_path, monkeypatch, as_by_default):
    monkeypatch.chdir(tmp_path)
    exec(examples("python.md", "python")[0], {})
    assert Path("shop.duckdb").exists()


def test_the_command_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page()


def test_the_default_methods_page_lists_its_parameters():
    page = (DOCS / "blend.md").read_text(encoding="utf-8")
    for parameter in blend.METHOD.parameters:
        default = "none" if parameter.default == "" else parameter.default
        assert f"| `{parameter.name}` | {default} |" in page


def test_the_default_methods_page_has_every_weight():
    page = (DOCS / "blend.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+)` \| `.+ \| (\d) \| ", page, re.MULTILINE)
    assert listed == [(each.name, str(each.norm)) for each in spec.WEIGHTS + spec.BRANCH_WEIGHTS]


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = [README, *DOCS.glob("*.md")]
    targets = {
        page: {
            (page.parent / link).resolve()
            for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        }
        for page in pages
    }
    assert [each for found in targets.values() for each in found if not each.exists()] == []
    assert {page.resolve() for page in pages[1:]} <= targets[README]


def test_the_multi_label_page_runs(tmp_path, as_by_default):
    printed = shell("".join(examples("multi-label.md", "sh")), tmp_path)
    assert sorted(re.findall(r"(\w+) +[\d.]+ +filed", printed)) == ["Transport", "Weather"]
