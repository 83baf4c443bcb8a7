"""Beside other tables and models, a call gives the right answer or an error."""

import re
import shutil

import pytest

import hierdb
from hierdb.store.scripts import ROOT
from tests.samples import rows

ATTACH = "ATTACH 'shop.duckdb' AS shop (READ_ONLY)"
PAN = "Home > Kitchen > Cookware > Pots and Pans"
OWN_ROW = "SELECT 7 AS id, 0 AS text_id, 'frying pan' AS text"
CALLS = [
    "SELECT category FROM {}classify('frying pan')",
    "SELECT category FROM {}classify_table('memory.inbox')",
    "SELECT category FROM {}explain('frying pan', k := 1)",
    "SELECT category FROM {}classify_bm25('frying pan')",
]
BROWSING = ["FROM {}tree", "FROM {}top_terms('Home')"]


@pytest.fixture(scope="module")
def our_names(shop):
    """The names of hierdb's tables, and of the CTEs in its macros."""
    tables = {name for (name,) in rows(shop, "SELECT table_name FROM duckdb_tables()")}
    sql = shop.method_sql() + shop.method_sql("bm25")
    return sorted(tables | set(re.findall(r"(\w+)(?:\([^()]*\))? AS (?:MATERIALIZED )?\(\n", sql)))


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    file = tmp_path_factory.mktemp("other") / "other.duckdb"
    return hierdb.build(file, [("frying pan", "Home > Other"), ("saw", "Tools")]).file


@pytest.mark.parametrize("way", ["USE shop", "SET search_path = 'memory,shop,shop._hierdb'"])
def test_own_tables_and_ctes_may_have_our_names(duckdb_client, our_names, way):
    assert {"categories", "_text", "_hierdb_answers"} <= set(our_names)
    tables = [f'CREATE TABLE "{name}" AS {OWN_ROW}' for name in ["inbox", *our_names]]
    temporary = [table.replace("TABLE", "TEMP TABLE") for table in tables]
    ctes = ", ".join(f"\"{name}\" AS (SELECT 0 AS text_id, 'boots' AS text)" for name in our_names)
    calls = [call.format("") for call in CALLS]
    calls += [f"WITH {ctes} {call}" for call in calls]
    start = "; ".join([*tables, *temporary, ATTACH, way])
    assert duckdb_client([start, *calls])[1:] == [[[PAN]]] * len(calls)


def test_the_table_to_classify_may_have_one_of_our_names(duckdb_client):
    body = (ROOT / "sql/interface/classify_table.sql").read_text()
    names = ["categories", "tree", "source", *re.findall(r"(\w+) AS (?:MATERIALIZED )?\(\n", body)]
    calls = [
        f"WITH {name} AS ({OWN_ROW}) SELECT id, category FROM classify_table('{name}')"
        for name in [*names, "_hierdb_answers"]
    ]
    assert duckdb_client(calls, "shop.duckdb", "read-only") == [[[7, PAN]]] * len(calls)


def test_a_model_off_the_search_path_is_an_error(duckdb_client):
    start = f"CREATE TABLE inbox AS {OWN_ROW}; {ATTACH}"
    for result in duckdb_client([start, *(call.format("shop.") for call in CALLS)])[1:]:
        assert "does not exist" in result


@pytest.mark.parametrize("way", ["USE other", "SET search_path = 'other,other._hierdb,shop'"])
def test_a_second_model_never_answers_for_the_first(duckdb_client, shop, other, way, tmp_path):
    shutil.copy(other, tmp_path)
    start = f"CREATE TABLE inbox AS {OWN_ROW}; {ATTACH}; ATTACH 'other.duckdb' (READ_ONLY); {way}"
    crossed = [call.format("shop.") for call in [*CALLS, *BROWSING]]
    counted = [f"SELECT count(*) FROM ({call})" for call in crossed]
    own = CALLS[0].format("")
    _, *results, in_other, _, in_shop = duckdb_client(
        [start, *crossed, *counted, own, "USE shop", own]
    )
    for call, result in zip(crossed + counted, results, strict=True):
        if "tree" in call and isinstance(result, list):  # a view may find its own file
            assert result == list(map(list, rows(shop, call.replace("shop.", ""))))
        else:
            assert "belongs to another attached model" in result, call
    assert (in_other, in_shop) == ([["Home > Other"]], [[PAN]])


def test_a_column_is_not_taken_for_one_of_ours(duckdb_client):
    table = "(SELECT 'Clothing' AS path, 'Clothing' AS name, 2 AS rank, 0.5 AS confidence)"
    arguments = ["under := path", "under := name", "k := rank", "min_confidence := confidence"]
    calls = [f"FROM {table}, classify_bm25('frying pan', {argument})" for argument in arguments]
    for result in duckdb_client(calls, "shop.duckdb", "read-only"):
        assert isinstance(result, str) and "Binder Error" in result


def test_an_analysts_own_tree_survives_an_update(shop, duckdb_client, tmp_path):
    duckdb_client(["DROP VIEW tree; CREATE TABLE tree AS SELECT 'oak' AS kind"], "shop.duckdb")
    with hierdb.add(tmp_path / "shop.duckdb", [("brass telescope", "Optics")]) as model:
        assert rows(model, "FROM tree") == [("oak",)]
        assert rows(model, "SELECT word FROM top_terms('Optics', k := 1)") != []
