import json

import pytest

CSV = 'text,path\nred apple,Food > Fruit\ngreen pear,Food > Fruit\nred saw,"Tools > Sägen"\n'


def test_build_classify_evaluate(cli, tmp_path):
    (tmp_path / "train.csv").write_text(CSV, encoding="utf-8")
    assert "3 documents" in cli("build", "m.duckdb", "train.csv", "--set", "lm.mu=7").stderr

    assert "Tools > Sägen" in cli("classify", "m.duckdb", "saw", env={"LC_ALL": "C"}).stdout
    (info,) = json.loads(cli("info", "m.duckdb", "--format", "json").stdout)
    assert (info["methods"]["lm"]["mu"], info["methods"]["passive"]["mu"]) == (7, 1000)
    options = ("--method", "bm25", "--method", "lm", "--format", "json")
    results = json.loads(cli("evaluate", "m.duckdb", "train.csv", *options).stdout)
    assert [(r["method"], r["texts"], r["exact"]) for r in results] == [
        ("bm25", 3, 1),
        ("lm", 3, 1),
    ]
    assert "micro_f1" in cli("evaluate", "m.duckdb", "train.csv").stdout


def test_a_build_overwrites_nothing_unasked(cli, tmp_path):
    (tmp_path / "train.csv").write_text(CSV, encoding="utf-8")
    cli("build", "m.duckdb", "train.csv")
    before = (tmp_path / "m.duckdb").read_bytes()

    assert "--replace" in cli("build", "m.duckdb", "train.csv", status=1).stderr
    cli("build", "m.duckdb", "missing.csv", "--replace", status=1)
    assert (tmp_path / "m.duckdb").read_bytes() == before
    assert "not a" in cli("build", "train.csv", "train.csv", "--replace", status=1).stderr
    cli("classify", "m.duckdb", "--input", "train.csv", "--output", "train.csv", status=2)
    assert (tmp_path / "train.csv").read_text(encoding="utf-8") == CSV
    cli("build", "m.duckdb", "train.csv", "--replace")


@pytest.mark.parametrize("line_end", ["", "\n", "\r\n"])
def test_every_way_in_gives_one_answer(cli, shop, stock, tmp_path, line_end):
    text = "red running shoes" + line_end
    (tmp_path / "in.txt").write_bytes(text.encode())
    (expected,) = shop.classify(text.strip())

    def by_cli(*arguments, **options):
        output = cli("classify", shop.file, *arguments, "--format", "json", **options).stdout
        return [(row["category"], row["confidence"]) for row in json.loads(output)]

    with stock(shop) as connection:
        by_sql = connection.execute(
            "SELECT category, confidence FROM classify(?)", [text]
        ).fetchall()
    by_stdin = by_cli("--input", "-", stdin=text.encode())
    assert by_cli(text) == by_stdin == by_cli("--input", "in.txt") == by_sql == [expected[:2]]


def test_demo(cli):
    shown = cli("demo")
    assert "Electronics > Audio > Headphones" in shown.stdout
    assert "classify(" in shown.stderr
    assert "earbuds" in cli("explain", "demo.duckdb", "wireless earbuds").stdout
    query = "SELECT category FROM classify('earbuds')"
    assert "Headphones" in cli("sql", "demo.duckdb", query, "--format", "csv").stdout
