"""An edited or damaged model is refused. It never crashes, hangs or invents an answer."""

import random
import shutil

import duckdb
import pytest

import hierdb

TEXTS = ["wireless earbuds", "Headphones", "steel kitchen knife for the garden"]
TABLES = "categories", "back_off", "blend_features", "blend_weights", "blend_branch_weights"
TABLES += "blend_categories", "blend_reranker", "blend_exact"
WILD = {
    "INTEGER": ["-1", "-2000000000", "2000000000"],
    "TINYINT": ["-1", "100"],
    "FLOAT": ["'nan'", "'inf'", "-1e37"],
    "DOUBLE": ["'nan'", "'-inf'", "1e300"],
    "INTEGER[]": ["[]", "[0, 0, 0, 0, 0, 0]", "[2000000000, 0, 0, 0]", "[NULL, 0, 0, 0]"],
    "MAP(VARCHAR, DOUBLE)": ["MAP {}", "MAP {'search': 1}"],
}


def edited(shop, tmp_path, statement):
    file = shutil.copy(shop.file, tmp_path)
    with duckdb.connect(file) as connection:
        connection.execute(statement)
    return file


def assert_refused(file, statement):
    for in_memory in (True, False):
        with (
            pytest.raises(hierdb.ModelError, match="edited or is damaged"),
            hierdb.open(file, in_memory=in_memory) as model,
        ):
            model.classify_many(TEXTS, min_confidence=0.99)
            pytest.fail(f"It answered after: {statement}")


@pytest.mark.parametrize("seed", range(4))
def test_wild_values_at_random(shop, tmp_path, seed):
    rng = random.Random(seed)
    query = f"""SELECT table_name, column_name, data_type FROM duckdb_columns()
        WHERE table_name IN {TABLES} AND data_type IN {tuple(WILD)} ORDER BY ALL"""
    for table, column, kind in rng.sample(shop.sql(query).to_pandas().values.tolist(), 8):
        where = rng.choice(["true", f"rowid = (SELECT max(rowid) FROM _hierdb.{table})"])
        statement = (
            f'UPDATE _hierdb.{table} SET "{column}" = {rng.choice(WILD[kind])} WHERE {where}'
        )
        assert_refused(edited(shop, tmp_path, statement), statement)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE _hierdb.blend_weights SET category_id = -1",
        "UPDATE _hierdb.blend_weights SET search = 0",
        "UPDATE _hierdb.blend_weights SET cosine = NULL WHERE rowid = 7",
        "UPDATE _hierdb.categories SET parent_id = category_id WHERE depth = 2",
        "UPDATE _hierdb.blend_reranker SET semantic = true",
        "DELETE FROM _hierdb.blend_reranker WHERE unit = 31",
        "DELETE FROM _hierdb.words WHERE word LIKE 'w%'",
        "DROP TABLE _hierdb.blend_pieces",
        "ALTER TABLE _hierdb.blend_weights DROP COLUMN vote",
        "DROP MACRO _hierdb.emphasis",
    ],
)
def test_edits(shop, tmp_path, statement):
    assert_refused(edited(shop, tmp_path, statement), statement)


def test_repeated_weights_do_not_reach_the_kernels(shop, tmp_path):
    statement = "UPDATE _hierdb.blend_weights SET feature_id = 0, category_id = 2"
    with pytest.raises(hierdb.ModelError, match="two rows"):
        hierdb.open(edited(shop, tmp_path, statement)).classify("boots")


def test_an_update_passes_no_damage_on_and_refit_mends_it(shop, tmp_path):
    file = edited(shop, tmp_path, "UPDATE _hierdb.categories SET lineage = [9999], parent_id = 3")
    for write in (
        lambda: hierdb.add(file, [("clog", "Clothing > Shoes")]),
        lambda: hierdb.export(file, tmp_path / "app.duckdb"),
    ):
        with pytest.raises(hierdb.ModelError, match="hierdb refit"):
            write()
    assert hierdb.refit(file).classify_many(TEXTS) == shop.classify_many(TEXTS)
