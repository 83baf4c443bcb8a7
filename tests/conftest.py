import itertools
import os
import subprocess
import sys

import duckdb
import pytest

import hierdb
from hierdb.blend.spec import DEFAULT_EMBEDDING
from hierdb.blend.train.vectors.general import general_table
from hierdb.demo import EXAMPLES
from tests.samples import goods, tagged

pytest_plugins = ["tests.programs"]

# General words would cost each of a thousand builds a second. The fixture `word_model` has them.
os.environ.setdefault("HIERDB_WORD_MODEL", "none")


@pytest.fixture
def build(tmp_path):
    """Build a model from (text, path) pairs, or from whatever else hierdb.build takes."""
    numbers = itertools.count()
    models = []

    def build(examples=None, **options):
        models.append(hierdb.build(tmp_path / f"model{next(numbers)}.duckdb", examples, **options))
        return models[-1]

    yield build
    for model in models:
        model.close()


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A model of the demo's examples. Tests share it, so copy the file before changing it."""
    with hierdb.build(tmp_path_factory.mktemp("shop") / "shop.duckdb", EXAMPLES) as model:
        yield model


@pytest.fixture(scope="session")
def calibrated(tmp_path_factory):
    """A model of clean goods, with a sample of noisy ones. Tests share it."""
    file = tmp_path_factory.mktemp("calibrated") / "goods.duckdb"
    with hierdb.build(file, goods(0, 400, noise=0.05)) as model:
        yield hierdb.calibrate(model, goods(1, 1000))


@pytest.fixture(scope="session")
def multi_label(tmp_path_factory):
    """A model of goods that have several categories. Tests share it."""
    with hierdb.build(tmp_path_factory.mktemp("tags") / "tags.duckdb", tagged(0, 400)) as model:
        yield model


@pytest.fixture(scope="session")
def word_model(embedder):
    """The parameters of a default build."""
    general_table(DEFAULT_EMBEDDING, "english", threads=2)
    return {"word_model": DEFAULT_EMBEDDING}


@pytest.fixture(scope="session")
def shop_with_vectors(tmp_path_factory, word_model):
    file = tmp_path_factory.mktemp("vectors") / "shop.duckdb"
    with hierdb.build(file, EXAMPLES, parameters=word_model) as model:
        yield model


@pytest.fixture
def stock():
    """Open a model as any DuckDB client would, with extensions turned off."""
    config = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    return lambda model: duckdb.connect(model.file, read_only=True, config=config)


@pytest.fixture
def cli(tmp_path):
    """Run the real command in tmp_path, and check its exit status."""

    def cli(*arguments, stdin=b"", status=0, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "hierdb", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | (env or {}),
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return cli
