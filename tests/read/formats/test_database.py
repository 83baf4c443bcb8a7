import duckdb
import pytest

from hierdb.errors import InputError


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "it's.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute("""
            CREATE TABLE "odd ""name" AS SELECT 'apple' AS text, ['Food', 'Fruit'] AS path;
            CREATE TABLE taxonomy AS SELECT '01' AS code, 'Food' AS path;
            CREATE SCHEMA mail;
            CREATE VIEW mail.inbox AS SELECT 7 AS id, text FROM "odd ""name";
        """)
    return path


def test_the_table_with_the_wanted_columns_is_read(examples, taxonomy, database):
    assert examples(database) == [("apple", "Food ~ Fruit")]
    assert taxonomy(database, table='odd "name') == {"Food": "01"}


def test_several_tables_that_fit_ask_for_a_choice(texts, database):
    with pytest.raises(InputError, match=r"several tables: mail\.inbox, .*--table"):
        texts(database)
    assert texts(database, table="mail.inbox") == [({"id": 7, "text": "apple"}, "apple")]
