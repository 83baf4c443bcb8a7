"""Files as users have them, through the real build, classify and evaluate."""

import gzip
import json
import re
import shlex
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pytest

import hierdb
from hierdb import limits
from hierdb.errors import InputError

PAGE = Path(__file__).parents[2] / "docs" / "input-formats.md"
ODP = """<RDF xmlns="http://dmoz.org/rdf/">
<ExternalPage about="x"><Title>{0}</Title><topic>Top/Shop/{1}</topic></ExternalPage></RDF>"""
# Each file has one example, whose word is its own and whose path is Shop > the word in capitals.
TEXT_FILES = {
    "apple.csv": ("\ufefftext,path\n\n{0},Shop > {1}\n", "utf-8"),
    "bread.csv": ("Stock list;\r\n\r\n Text ;PATH\r\n {0} ; Shop / {1} \r\n;\r\n", "utf-8"),
    "cheese.txt": ("text\tpath\n{0}\tShop|{1}\n", "utf-16"),
    "drill.json": ('[{{"text": "{0}", "path": ["Shop", "{1}"]}}]', "utf-8"),
    "easel.jsonl": ('\ufeff{{"text": "{0}", "path": "Shop::{1}"}}\n', "utf-8"),
    "flute.train": ("\ufeff__label__Shop>{1} {0}\n", "utf-8"),
    "guitar.rdf.u8": (ODP, "utf-8"),
    "hammer-c.tsv": ("http://example.org/\t{0}\t\t1\n", "utf-8"),
}
FILES = [*TEXT_FILES, "igloo.csv.gz", "jacket.parquet", "kettle.xlsx", "ladder.duckdb", "mirror"]


def word(file):
    return re.match("[a-z]+", file)[0]


def row(name):
    return pd.DataFrame({"text": [name], "path": [f"Shop > {name.upper()}"]})


def best(model, text):
    return model.classify(text)[0].category


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for file, (content, encoding) in TEXT_FILES.items():
        (folder / file).write_bytes(content.format(word(file), word(file).upper()).encode(encoding))
    (folder / "hammer-s.tsv").write_text("1\tShop/HAMMER\t1\t\t\t\n")
    (folder / "igloo.csv.gz").write_bytes(gzip.compress(row("igloo").to_csv().encode()))
    row("jacket").to_parquet(folder / "jacket.parquet")
    row("kettle").to_excel(folder / "kettle.xlsx", startrow=2)
    with duckdb.connect(folder / "ladder.duckdb") as connection:
        connection.execute("CREATE TABLE stock AS SELECT 'ladder' AS text, 'Shop > LADDER' AS path")
    (folder / "mirror/Shop/MIRROR").mkdir(parents=True)
    (folder / "mirror/Shop/MIRROR/1.txt").write_text("mirror")
    return folder


@pytest.fixture(scope="module")
def model(folder):
    with hierdb.build(folder / "model.duckdb", [folder / file for file in FILES]) as model:
        yield model


@pytest.mark.parametrize("file", FILES)
def test_every_format_is_built_classified_and_evaluated(model, folder, file):
    answers = model.classify_many(folder / file)
    assert answers["category"].to_pylist() == [f"Shop > {word(file).upper()}"]
    [result] = model.evaluate(folder / file)
    assert (result.texts, result.exact) == (1, 1)


def test_passed_columns_come_out_unchanged(model, cli, tmp_path):
    given = 'id;text;note\n007;apple;=1+1\n008;;"two\nlines"\n009;crème bread;1,50\n'
    options = ("--input", "-", "--encoding", "windows-1252", "--output", "out.xlsx")
    cli("classify", model.file, *options, stdin=given.encode("cp1252"))
    _, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [[cells[i].value for i in (0, 1, 2, 4)] for cells in rows] == [
        ["007", "apple", "=1+1", "Shop > APPLE"],
        ["008", None, "two\nlines", None],
        ["009", "crème bread", "1,50", "Shop > BREAD"],
    ]
    assert rows[0][2].data_type == "s"


def test_the_suggested_command_works_in_any_locale(cli, save):
    save("my stock.csv", "Désignation,Level 1,Level 2\nsaw,工具,Sägen\n,A,\nnail,,\nfig,,\n")
    locale = {"LC_ALL": "C"}
    refused = cli("build", "m.duckdb", "my stock.csv", "--text=nom", status=1, env=locale).stderr
    assert "'Désignation', 'Level 1', 'Level 2'" in refused

    summary = cli(*shlex.split(refused.rpartition(": hierdb ")[2]), env=locale).stderr
    assert "Skipped 1 row: empty text" in summary and "Skipped 2 rows: no path" in summary
    output = cli("classify", "m.duckdb", "saw", "--format", "json", env=locale).stdout
    assert json.loads(output)[0]["category"] == "工具 > Sägen"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("apple,Food\n\nsaw\n", r"a\.csv, line 4: the column 'path' is missing"),
        (",Food\nsaw,\n", r"No examples in .*a\.csv .*empty text: 1, no path: 1"),
        ("pear,Fod\n" * 100, r"'Fod': 100 rows, such as .*line 2 \('pear'\).*nearest is 'Food'"),
        ("a," + "x > " * 65, "line 2: the path has 65 levels"),
    ],
    ids=["short row", "no good row", "unknown label", "too deep"],
)
def test_a_bad_file_leaves_no_model(build, save, tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        build(save("a.csv", "text,path\n" + rows), taxonomy=["Food"])
    assert not list(tmp_path.glob("*.duckdb"))


@pytest.mark.parametrize("content", ["", "text,path\n"])
def test_nothing_to_evaluate_is_one_line(model, cli, save, content):
    [line] = cli("evaluate", model.file, save("a.csv", content), status=1).stderr.splitlines()
    assert re.search(r"a\.csv is empty|No examples in", line)


def test_an_overlong_text_is_not_classified(model, save):
    with pytest.raises(InputError, match="line 2: the text is longer than the limit"):
        model.classify_many(save("a.txt", "apple\n" + "a" * (limits.MAX_TEXT_CHARACTERS + 1)))


def test_names_come_back_unchanged(build, save):
    joined = save("a.csv", 'text,path\ncot,"Home & Garden > Kid\'s ""Best"", 2-in-1"\n')
    assert best(build(joined), "cot") == 'Home & Garden > Kid\'s "Best", 2-in-1'
    levels = build(save("b.csv", "text,top,sub\nanvil,Size,> 5 kg\n"), path=["top", "sub"])
    assert levels.tree()["name"].to_pylist() == ["Size", "> 5 kg"]
    assert best(levels, "anvil") == "Size > > 5 kg"


def test_codes_resolve_and_a_category_without_examples_is_reached(build, save):
    taxonomy = save("t.csv", "id,parent,name\n01,,Farming\n0111,01,Cereals\nA00.0,,Cholera\n")
    examples = save("a.csv", "text,code\nwheat,0111\n")
    model = build(examples, taxonomy=taxonomy, path="code")
    answers = model.classify_many(["wheat", "cholera"]).to_pydict()
    assert answers["category"] == ["Farming > Cereals", "Cholera"]
    assert answers["code"] == ["0111", "A00.0"]
    assert "Cholera" in model.tree()["category"].to_pylist()
    assert model.evaluate(examples, path="code")[0].exact == 1


def test_an_annif_corpus_with_a_skos_vocabulary(build, save):
    vocabulary = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:x:1> skos:prefLabel "Food"@en, "Essen"@de; skos:notation "01" .
        <urn:x:2> skos:prefLabel "Tea"@en, "Tee"@de; skos:altLabel "Aufguss"@de;
            skos:broader <urn:x:1> ."""
    corpus = save("a.tsv", "Brot\t<urn:x:1>\n")
    model = build(corpus, taxonomy=save("t.ttl", vocabulary), language="german")
    assert (best(model, "Brot"), best(model, "Aufguss")) == ("Essen", "Essen > Tee")
    assert model.evaluate(corpus)[0].exact == 1

    hierdb.move(model, "Essen", "Kost")
    hierdb.refit(model)
    assert hierdb.remove(model, corpus).info()["documents"] == 0


def test_the_manual_is_true(taxonomy, save):
    page = PAGE.read_text(encoding="utf-8")
    samples = re.findall(r"```(text|csv)\n(.*?)```", page, re.DOTALL)
    assert len(samples) == 5
    for kind, content in samples:
        assert taxonomy(save(f"a.{kind}", content)) == {"Food": "1", "Food ~ Fruit": "12"}
    for limit in (
        f"{limits.MAX_TEXT_CHARACTERS:,} characters",
        f"{limits.MAX_LINE_BYTES // 2**20} MB",
        f"{limits.MAX_DOCUMENT_BYTES // 2**20} MB",
        f"{limits.MAX_PATH_DEPTH} levels",
        f"{limits.MAX_NAME_CHARACTERS:,} characters",
    ):
        assert f"| {limit} |" in page
