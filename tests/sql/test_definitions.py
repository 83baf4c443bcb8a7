import shutil

import duckdb

from hierdb.methods import METHODS
from tests.samples import rows


def test_the_printed_sql_is_all_that_a_method_needs(every_method, tmp_path):
    file = shutil.copy(every_method.file, tmp_path)
    with duckdb.connect(file) as connection:
        stored = """SELECT function_type, schema_name, function_name
            FROM duckdb_functions() WHERE NOT internal"""
        for kind, schema, name in connection.sql(stored).fetchall():
            table = "TABLE" * (kind == "table_macro")
            connection.execute(f'DROP MACRO {table} {schema}."{name}"')
        for name, method in METHODS.items():
            connection.begin()
            connection.execute(every_method.method_sql(name))
            call = f"FROM explain_{method.sql_name}('Pixel 8 phoné cases', k := 2)"
            assert connection.sql(call).fetchall() == rows(every_method, call), name
            connection.rollback()
