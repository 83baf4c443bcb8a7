"""A stock DuckDB client, for any Python that has nothing but DuckDB.

It opens the database that is its argument, and gives the rows or the error of each query on stdin.
"""

import json
import sys

import duckdb

database, mode = sys.argv[1:]
config = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
connection = duckdb.connect(database, read_only=mode == "read-only", config=config)
connection.execute("SET enable_progress_bar = false")
results = []
for query in json.load(sys.stdin):
    try:
        results.append(connection.execute(query).fetchall())
    except duckdb.Error as error:
        results.append(str(error))
json.dump(results, sys.stdout)
