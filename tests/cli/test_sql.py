import shutil

import pytest

import hierdb
from tests.samples import rows


def test_a_script_on_stdin_classifies_a_file(cli, shop, tmp_path):
    (tmp_path / "stock.csv").write_text("sku,title\nA,frying pan\n")
    script = """\ufeff-- The day's stock
        SET VARIABLE branch = 'Home';
        CREATE TEMP VIEW inbox AS SELECT sku AS id, title AS text FROM 'stock.csv';
        SELECT id, category FROM classify_table('inbox', under := getvariable('branch'));"""
    done = cli("sql", shop.file, "-", "--format", "csv", stdin=script.encode())
    assert done.stdout.splitlines() == [
        "id,category",
        "A,Home > Kitchen > Cookware > Pots and Pans",
    ]


def test_it_prints_a_methods_sql(cli, shop):
    printed = cli("sql", shop.file, "--method", "bm25").stdout
    assert printed == shop.method_sql("bm25")
    assert '"k1" := 1.2' in printed and "blend" not in printed
    assert "--method M" in cli("sql", shop.file, status=2).stderr
    assert "hierdb refit" in cli("sql", shop.file, "--method", "deep", status=1).stderr


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM _hierdb.documents",
        "CREATE TABLE notes (note TEXT)",
        "DROP MACRO TABLE classify",
        "COPY (SELECT 1) TO '{file}' (FORMAT csv)",
        "COPY (PIVOT tree ON depth USING count(*)) TO '{file}' (FORMAT csv)",
        "SELECT 1; EXPLAIN ANALYZE COPY (SELECT 1) TO '{file}' (FORMAT csv)",
        "USE memory; DETACH model; ATTACH '{file}' AS model; DROP VIEW model.tree",
        "SET default_order = 'DESC'",
    ],
)
def test_no_query_changes_the_model(shop, tmp_path, query):
    file = shutil.copyfile(shop.file, tmp_path / "shop.duckdb")
    with hierdb.open(file) as model:
        with pytest.raises(hierdb.UsageError, match="read-only"):
            model.sql(query.format(file=file))
        assert model.tree() == shop.tree()
    assert file.read_bytes() == shop.file.read_bytes()


def test_a_query_leaves_nothing_behind_for_the_next(shop):
    assert rows(shop, "CREATE TEMP TABLE tree AS SELECT 1; FROM tree") == [(1,)]
    assert len(shop.sql("FROM tree")) == len(shop.tree())


def test_pivots_and_plans_are_queries(shop):
    assert shop.sql("PIVOT (SELECT depth FROM tree) ON depth").column_names[:2] == ["1", "2"]
    assert len(shop.sql("explain analyze FROM tree")) == 1


@pytest.mark.parametrize(
    ("query", "message"),
    [("", "empty"), ("SELEC 1", "syntax error"), ("FROM classify('a', k := 0)", "^k must be")],
)
def test_a_mistake_is_named(shop, query, message):
    with pytest.raises(hierdb.UsageError, match=message):
        shop.sql(query)
