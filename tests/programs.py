"""Fixtures for the other programs that use a model. Only CI insists on having them all."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import hierdb

DOCS = Path(__file__).parents[1] / "docs"
MARKS = {
    "spark": "spark",
    "chromium": "browser",
    "embedder": "download",
    **dict.fromkeys(["node", "dbt", "oldest_python"], "client"),
    **dict.fromkeys(["cli", "serving", "reviewing", "duckdb_client"], "slow"),
}
"""The mark that a test gets for using each fixture."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for mark in {MARKS[name] for name in item.fixturenames if name in MARKS}:
            item.add_marker(mark)
        if not any(mark.name in MARKS.values() for mark in item.iter_markers()):
            item.add_marker("quick")


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def embedder():
    """The default sentence model, which may have to be downloaded."""
    from hierdb.blend.spec import DEFAULT_EMBEDDING
    from hierdb.score.embedding import Embedder

    try:
        return Embedder(DEFAULT_EMBEDDING, threads=1)
    except hierdb.ModelError as error:
        missing(str(error))


@pytest.fixture(scope="module")
def chromium():
    """The Chromium on PATH, driven by Playwright."""
    program = shutil.which("chromium")
    if not program:
        missing("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def watched_page(chromium, **options):
    """A tab that must raise no error, and fetch nothing from elsewhere than its first address."""
    faults, origins = [], set()
    with chromium.new_page(**options) as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: origins.add(urlsplit(r.url.removeprefix("blob:"))[:2]))
        yield page
    assert not faults and len(origins) == 1, (faults, origins)


@pytest.fixture(params=[(1280, 800), (360, 640)], ids=["desktop", "phone"])
def screen(request, chromium):
    """Such a tab at two sizes, which no page may be wider than."""
    width, height = request.param
    viewport = {"width": width, "height": height}
    with watched_page(chromium, viewport=viewport, has_touch=width < height) as page:
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture(scope="session")
def spark():
    """A cluster on this machine, with two executor processes."""
    if not shutil.which("java"):
        missing("java is not on PATH")
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
        "spark.cores.max": "2",
        # These processes are too short-lived to gain from the optimising compiler.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


@pytest.fixture(scope="session")
def node():
    """Run the example of docs/node, where `npm install` has put its one dependency."""
    if not shutil.which("node") or not (DOCS / "node" / "node_modules").is_dir():
        missing("it needs node, and: npm install --prefix docs/node")

    def node(*arguments):
        command = ["node", DOCS / "node" / "classify.mjs", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    return node


@pytest.fixture(scope="session")
def dbt():
    """Run dbt, which pins its libraries and so has an environment of its own."""
    if not shutil.which("dbt"):
        missing("dbt is not on PATH; .ci/run shows how to install it")

    def dbt(folder, *arguments):
        environment = os.environ | {"DO_NOT_TRACK": "1"}
        done = subprocess.run(["dbt", *arguments], cwd=folder, env=environment, capture_output=True)
        assert done.returncode == 0, done.stdout.decode()

    return dbt


@pytest.fixture(scope="session")
def oldest_python():
    """A Python whose DuckDB is the oldest that hierdb supports."""
    if not (program := os.environ.get("HIERDB_OLDEST_PYTHON")):
        missing("HIERDB_OLDEST_PYTHON is not set; .ci/run shows how to")
    return program


@contextmanager
def _serving(model, *options):
    """The real command on a free port, and a client for it."""
    import httpx

    command = [sys.executable, "-m", "hierdb", "serve", model, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline()
            address = re.search(r"http://\S+", greeting)
            assert address, greeting
            with httpx.Client(base_url=address[0], timeout=60, trust_env=False) as client:
                client.pid = server.pid
                yield client
        finally:
            server.send_signal(signal.SIGINT)
            log = server.communicate(timeout=60)[1]
    assert server.returncode == 0 and "Traceback" not in log, log


@pytest.fixture(scope="session")
def serving():
    return _serving
