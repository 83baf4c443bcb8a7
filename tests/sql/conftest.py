import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hierdb
from hierdb.demo import EXAMPLES
from hierdb.methods import METHODS


@pytest.fixture(scope="session")
def every_method(tmp_path_factory):
    file = tmp_path_factory.mktemp("every_method") / "every.duckdb"
    hierdb.build(file, EXAMPLES, methods=[name for name in METHODS if name != "probase"])
    with hierdb.enrich(file, EXAMPLES.with_name("concepts.tsv")) as model:
        yield model


@pytest.fixture(params=["installed", pytest.param("oldest", marks=pytest.mark.client)])
def duckdb_client(request, shop, tmp_path):
    """Run queries on a release of DuckDB, in a folder that has shop.duckdb. Errors are strings."""
    oldest = request.param == "oldest"
    python = request.getfixturevalue("oldest_python") if oldest else sys.executable
    shutil.copy(shop.file, tmp_path)

    def run(queries, database=":memory:", mode="writable"):
        done = subprocess.run(
            [python, Path(__file__).with_name("client.py"), database, mode],
            input=json.dumps(queries).encode(),
            stdout=subprocess.PIPE,
            cwd=tmp_path,
            check=True,
        )
        return json.loads(done.stdout)

    return run
