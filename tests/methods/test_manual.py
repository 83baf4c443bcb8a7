"""docs/methods.md and docs/concepts.md say what the code does."""

import re
import shlex
import shutil

import pytest

from hierdb.methods import METHODS
from tests.pages import examples
from tests.programs import DOCS


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"blend"}))
def test_every_parameter_is_listed_with_its_default(name):
    page = (DOCS / "methods.md").read_text(encoding="utf-8")

    def listed(method):
        section = page.split(f"\n## {method}\n")[1].split("\n## ")[0]
        shared = re.search(r"It has the parameters of `(\S+)`", section)
        rows = re.findall(r"^\| `(\w+)`( \*)? \| (\S+) \|", section, re.MULTILINE)
        return (listed(shared[1]) if shared else {}) | {row[0]: row[1:] for row in rows}

    found, parameters = listed(name), METHODS[name].parameters
    assert found.keys() == {parameter.name for parameter in parameters}
    for parameter in parameters:
        star, default = found[parameter.name]
        assert (bool(star), parameter.parse(default)) == (parameter.fitted, parameter.default)


@pytest.mark.parametrize("page", ["methods.md", "concepts.md"])
def test_the_examples_run(page, cli, shop, tmp_path, monkeypatch):
    shutil.copy(shop.file, tmp_path)
    if page == "concepts.md":
        (tmp_path / "concepts.tsv").write_text(*examples(page, "tsv"))
    for _, *arguments in map(shlex.split, examples(page, "sh")[0].splitlines()):
        done = cli(*arguments)
        assert done.stdout or arguments[0] in ("refit", "enrich")
        assert "Galaxy" not in arguments[-1] or "Smartphones" in done.stdout
    if page == "concepts.md":
        monkeypatch.chdir(tmp_path)
        exec(*examples(page, "python"), {})
