"""What an analyst named as hierdb names its own is never written over."""

import duckdb
import pytest

import hierdb
from tests.samples import rows
from tests.store.test_writing import BREAD, WRITES

pytestmark = pytest.mark.slow

PREPARING_CENTROID = {
    "enrich": lambda file: hierdb.enrich(file, [("fruit", "apple", 3)]),
    "refit": lambda file: hierdb.refit(file, methods="centroid"),
    "replace": lambda file: hierdb.build(file, BREAD, methods="centroid", replace=True),
}


def run(file, statements):
    with duckdb.connect(file) as analyst:
        return analyst.execute(statements).fetchall()


@pytest.mark.parametrize(
    ("name", "writes"),
    [
        ("classify_centroid", PREPARING_CENTROID),
        ("Explain_Centroid", PREPARING_CENTROID),
        ("classify", WRITES),
    ],
)
def test_a_write_that_needs_the_name_of_an_analysts_macro_is_refused(file, name, writes):
    run(file, f"CREATE OR REPLACE MACRO {name}(x) AS TABLE SELECT 7")
    before = file.read_bytes()
    for write in writes.values():
        with pytest.raises(hierdb.ModelError, match=f"macro of your own, {name.lower()},"):
            write(file)
        assert file.read_bytes() == before


def test_names_that_hierdb_can_do_without_stay_the_analysts(file, tmp_path):
    run(
        file,
        """CREATE OR REPLACE MACRO Top_Terms(x) AS TABLE SELECT 1;
        CREATE OR REPLACE VIEW tree AS SELECT 2 FROM _hierdb.tree LIMIT 1;
        CREATE MACRO classify_centroid(x) AS TABLE SELECT 3;
        CREATE VIEW classify_lm AS SELECT 4;
        CREATE MACRO classify_bm25(x) AS 5""",
    )
    with hierdb.export(file, tmp_path / "app.duckdb") as export:
        assert ("apple",) in rows(export, "SELECT word FROM top_terms('Food')")
    query = "SELECT *, classify_bm25(0) FROM top_terms(0), tree, classify_centroid(0), classify_lm"
    for name, write in WRITES.items():
        with write(file) as model:
            assert rows(model, query) == [(1, 2, 3, 4, 5)], name


def test_a_copy_of_one_of_hierdbs_macros_is_the_analysts(file):
    listing = "SELECT macro_definition FROM duckdb_functions() WHERE function_name = "
    ((body,),) = run(file, f"{listing} 'top_terms'")
    run(file, f"CREATE MACRO classify_centroid(under, k := 3) AS TABLE {body}")
    before = run(file, f"{listing} 'classify_centroid'")
    with pytest.raises(hierdb.ModelError, match="macro of your own"):
        PREPARING_CENTROID["enrich"](file)
    hierdb.refit(file)
    assert run(file, f"{listing} 'classify_centroid'") == before
