"""Every method's macros give Python's answers on the oldest DuckDB and on the installed one."""

import json
import re
import shutil
import subprocess

import pytest

from hierdb.methods import METHODS
from hierdb.store.scripts import ROOT
from tests.samples import filler, goods, rows

TEXTS = ["Wireless EARBUDS", "Pixel 8 cases", "Crème brûlée 苹果 pans", "zzqx", None]
INBOX = f"""CREATE TEMP TABLE inbox AS
    SELECT unnest(range({len(TEXTS)})) AS id, unnest({TEXTS}) AS text""".replace("None", "NULL")
ONE = "fresh kitchen towels"


@pytest.fixture(scope="module")
def calls(every_method):
    """Each query, with the rows that Python gives for the same question."""
    model, calls = every_method, {}
    for name, method in METHODS.items():
        suffix = method.sql_name
        many = model.classify_many({"id": range(len(TEXTS)), "text": TEXTS}, 3, method=name)
        calls[f"FROM classify_table_{suffix}('inbox', k := 3)"] = [
            list(row.values()) for row in many.drop_columns("text").to_pylist()
        ]
        (best,) = model.classify(ONE, min_confidence=0.9, under="Home", method=name)
        calls[f"FROM classify_{suffix}('{ONE}', min_confidence := 0.9, under := 'Home')"] = [
            [1, best.category, best.confidence, best.status, best.best_guess, best.guess_confidence]
        ]
        calls[f"FROM explain_{suffix}('{TEXTS[1]}', k := 2)"] = [
            [value for column, value in row.items() if column != "entities"]
            for row in model.explain(TEXTS[1], 2, method=name)
        ]
    calls["FROM tree"] = [list(row.values()) for row in model.tree().to_pylist()]
    calls["FROM top_terms('Home')"] = list(map(list, rows(model, "FROM top_terms('Home')")))
    return calls


def flat(value):
    value = list(value.values()) if isinstance(value, dict) else value
    return [leaf for item in value for leaf in flat(item)] if isinstance(value, list) else [value]


@pytest.mark.parametrize("attached", [False, True], ids=["opened", "attached"])
def test_every_method_answers_as_in_python(duckdb_client, every_method, calls, attached, tmp_path):
    shutil.copy(every_method.file, tmp_path / "renamed model.db")
    if attached:
        start = f"ATTACH 'renamed model.db' AS m (READ_ONLY); {INBOX}; USE m"
        _, *found = duckdb_client([start, *calls], "own.duckdb")
    else:
        _, *found = duckdb_client([INBOX, *calls], "renamed model.db", "read-only")
    for (query, expected), result in zip(calls.items(), found, strict=True):
        assert isinstance(result, list), f"{query}: {result}"
        assert expected and flat(result) == pytest.approx(flat(expected), abs=1e-4), query


def test_a_table_of_several_batches(duckdb_client, shop):
    texts = ["frying pan", "bike helmet", "hiking boots", "laptop"]
    query = f"""
        WITH inbox AS (
            SELECT range AS id, CASE WHEN id % 10000 = 5 THEN {texts}[1 + id // 10000] END AS text
            FROM range(40000)
        )
        SELECT count(*), list(category ORDER BY id) FILTER (category IS NOT NULL)
        FROM classify_table('inbox')"""
    expected = shop.classify_many(texts)["category"].to_pylist()
    assert duckdb_client([query], "shop.duckdb", "read-only") == [[[40000, expected]]]


def test_the_oldest_release_is_the_one_that_the_readme_promises(oldest_python):
    command = [oldest_python, "-c", "import duckdb; print(duckdb.__version__)"]
    version = subprocess.check_output(command, text=True).strip()
    assert f"DuckDB {version} or later" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_no_stored_macro_calls_if(every_method):
    """DuckDB 2 stores if() as a function that 1.x lacks. Write CASE."""
    stored = "SELECT function_name, macro_definition FROM duckdb_functions() WHERE NOT internal"
    assert [name for name, sql in rows(every_method, stored) if re.search(r'\bif"?\(', sql)] == []


def test_a_model_with_vectors_answers_as_the_command_line(duckdb_client, shop_with_vectors, cli):
    texts = ["a skillet", "hadphones", "sneakers for jogging", "the", "Crème brûlée 苹果", "zzqx"]
    printed = cli("classify", shop_with_vectors.file, *texts, "--top", 3, "--format", "json").stdout
    expected = [[row["category"], row["confidence"]] for row in json.loads(printed)]
    inbox = f"WITH inbox AS (SELECT unnest(range(6)) AS id, unnest({texts}) AS text)"
    queries = [
        f"{inbox} SELECT category, confidence FROM classify_table('inbox', k := 3)",
        "FROM explain('a skillet', k := 2)",
    ]
    found, explained = duckdb_client(queries, str(shop_with_vectors.file), "read-only")
    assert flat(found) == pytest.approx(flat(expected), abs=2e-6)
    assert flat(explained) == pytest.approx(
        flat(shop_with_vectors.explain("a skillet", 2)), abs=1e-4
    )


def test_a_precision_files_as_in_python(duckdb_client, calibrated):
    texts = [text for text, _ in goods(2, 40)]
    expected = calibrated.classify_many({"id": range(40), "text": texts}, precision=0.95)
    inbox = f"WITH inbox AS (SELECT unnest(range(40)) AS id, unnest({texts}) AS text)"
    queries = [
        f"""{inbox} FROM classify_table('inbox', "precision" := 0.95)""",
        """FROM classify('k1w1', "precision" := 0.999)""",
    ]
    found, refused = duckdb_client(queries, str(calibrated.file), "read-only")
    assert flat(found) == pytest.approx(flat(expected.drop_columns("text").to_pylist()), abs=2e-6)
    assert set(expected["status"].to_pylist()) == {"filed", "review"}
    assert "hierdb calibrate" in refused


def test_a_multi_label_model_reads_long_texts_as_in_python(multi_label, duckdb_client):
    assert multi_label.info()["vectors"] == "trained, with no general words"
    for text in ("Toys 2 or tools 3", f"{filler(0, 700)} toys 1 k3w1 k3w2"):
        asked = f"('{text}', k := 3, min_confidence := 0.01)"
        inbox = f"CREATE TEMP TABLE inbox AS SELECT 1 AS id, '{text}' AS text"
        _, one, many = duckdb_client(
            [
                inbox,
                f"SELECT category, confidence FROM classify{asked}",
                f"SELECT category, confidence FROM classify_table{asked.replace(text, 'inbox')}",
            ],
            multi_label.file,
            "read-only",
        )
        expected = multi_label.classify(text, 3, min_confidence=0.01)
        assert one == many == [pytest.approx(list(each[:2]), abs=1e-5) for each in expected]


def test_under_takes_a_code(build, duckdb_client):
    paths = ["Food", "Food > Red Apple", "Tools", "Tools > Red Saw", "2", "2 > Red Two"]
    taxonomy = {"code": ["1", "11", "2x", "21", "3", "2"], "path": paths}
    model = build([("red", paths[1]), ("red", paths[3])], taxonomy=taxonomy)
    calls = [
        "classify('red', under := '1')",
        "classify('red', under := 21)",
        "explain_bm25('red', under := '2x')",
        "classify_table_lm('inbox', under := '11')",
        "classify('2', under := '2')",  # a path goes before a code
    ]
    queries = [f"WITH inbox(id, text) AS (VALUES (1, 'red')) SELECT code FROM {c}" for c in calls]
    *found, terms, refused = duckdb_client(
        [*queries, "FROM top_terms('1')", "FROM classify('red', under := '9')"],
        model.file,
        "read-only",
    )
    assert [rows[0][0] for rows in found] == ["11", "21", "21", "11", "3"]
    assert [row[1] for row in terms] == ["red"] and "no category 9" in refused
