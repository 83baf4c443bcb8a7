"""The examples of docs/sql.md, run in order."""

import csv
import math
import re

import duckdb
import pytest

from tests.samples import rows
from tests.sql import schema_tables

RECIPES, _, ATTACHING = schema_tables.PAGE.read_text("utf-8").partition("## Beside your own")
PAN = "Home > Kitchen > Cookware > Pots and Pans"


def run_blocks(text, duckdb_client, *database):
    blocks = "\n".join(re.findall(r"```sql\n(.*?)```", text, re.DOTALL))
    queries = [statement.query for statement in duckdb.connect().extract_statements(blocks)]
    results = dict(zip(queries, duckdb_client(queries, *database), strict=True))
    for query, result in results.items():
        assert isinstance(result, list), result
        assert result or "FROM" not in query, query
    return lambda words: [result for query, result in results.items() if words in query][-1]


def test_the_recipes(duckdb_client, shop, tmp_path):
    stock = "code,title,description\n007,Boots,for hiking\n008,,frying pan\n008,,frying pan\n"
    (tmp_path / "new-stock.csv").write_text(stock)
    result = run_blocks(RECIPES, duckdb_client, "shop.duckdb", "read-only")

    boots = shop.classify("Waterproof hiking boots")[0].category
    filed = {sku: category for sku, _, _, category, _ in result("filed ORDER BY sku")}
    assert (filed["A-1"], filed["B-7"], filed["C-3"], len(filed)) == (PAN, boots, None, 4)
    assert result("level_2")[1:] == [["Home > Kitchen", 75], [None, 5]]
    with (tmp_path / "new-stock-filed.csv").open() as file:
        written = [(row["code"], row["category"]) for row in csv.DictReader(file)]
    assert written == [("007", shop.classify("Boots for hiking")[0].category), *[("008", PAN)] * 2]
    assert [row[0] for row in result("depth = 2")] == shop.tree("Home", 1)["name"].to_pylist()
    assert "knife" in [word for word, _ in result("top_terms")]
    assert {row[2] for row in result("explain")} == {"waterproof", "hiking", "boots"}


def test_both_ways_of_attaching(duckdb_client):
    duckdb_client(["CREATE TABLE inbox AS SELECT 'x' AS id, 'frying pan' AS text"], "sales.duckdb")
    result = run_blocks(ATTACHING, duckdb_client, "sales.duckdb")
    assert result("'sales.inbox'")[0][:3] == ["x", 1, PAN]
    assert duckdb_client(["FROM inbox_filed"], "sales.duckdb") == [result("'sales.inbox'")]


def test_top_terms_weigh_a_branch_against_the_whole(build):
    model = build([("apples apples apple red", "Food > Fruit"), ("red", "Food"), ("red", "Tools")])
    # The whole also has the labels' terms: food twice, fruit and tool.
    assert rows(model, "FROM top_terms('Food')") == [
        (1, "apples", "appl", 3, pytest.approx(3 / 5 * math.log(3 / 5 / (3 / 10)), abs=1e-6)),
        (2, "red", "red", 2, pytest.approx(2 / 5 * math.log(2 / 5 / (3 / 10)), abs=1e-6)),
    ]
    with pytest.raises(ValueError, match="no category Fod"):
        model.sql("FROM top_terms('Fod')")


def test_the_page_lists_the_tables_of_the_schema():
    page = schema_tables.PAGE.read_text("utf-8")
    assert page == schema_tables.up_to_date_page(), "Run: python -m tests.sql.schema_tables"
