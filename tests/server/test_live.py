import shutil
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import hierdb
from hierdb.server.live import LiveModel
from hierdb.store.connection import Resources


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """Two models that answer `apple` with their own names."""
    folder = tmp_path_factory.mktemp("versions")
    return {
        name: hierdb.build(folder / f"{name}.duckdb", [("apple", name), ("saw", "Tools")]).file
        for name in ("Old", "New")
    }


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_no_request_is_lost_however_the_file_is_replaced(versions, serving, tmp_path):
    file = shutil.copyfile(versions["Old"], tmp_path / "served.duckdb")
    stop = threading.Event()

    def keep_asking(endpoint, body):
        """The answers, without repeats."""
        answers = []
        while not stop.wait(0.01):
            rows = client.post(endpoint, json=body).raise_for_status().json()
            (answer,) = {row["category"] for row in rows}
            if answers[-1:] != [answer]:
                answers.append(answer)
            latest[endpoint, body.get("method")] = answer
        return answers

    def all_answer(name):
        wait_until(lambda: any(job.done() for job in jobs) or [*latest.values()] == [name] * 3)

    latest = {}
    with serving(file) as client, ThreadPoolExecutor(3) as pool:
        jobs = [
            pool.submit(keep_asking, "/classify", {"text": "apple"}),
            pool.submit(keep_asking, "/classify", {"text": "apple", "method": "bm25"}),
            pool.submit(keep_asking, "/classify_many", {"texts": ["apple"] * 200}),
        ]
        try:
            all_answer("Old")
            shutil.copyfile(versions["New"], tmp_path / "draft").replace(file)  # as hierdb writes
            all_answer("New")
            file.write_bytes(versions["Old"].read_bytes()[:30_000])  # a copy that broke off
            wait_until(lambda: client.get("/health").json()["replacement_refused"])
            shutil.copyfile(versions["Old"], file)  # as cp writes, in place
            all_answer("Old")
        finally:
            stop.set()
        assert [job.result() for job in jobs] == [["Old", "New", "Old"]] * 3
        assert not client.get("/health").json()["replacement_refused"]


def test_an_old_model_lasts_as_long_as_its_requests_and_no_longer(versions, tmp_path):
    file = shutil.copyfile(versions["Old"], tmp_path / "served.duckdb")
    live = LiveModel(file, Resources())
    in_use = live.using(None)
    snapshot = weakref.ref(in_use.snapshot())

    with live.following():
        shutil.copyfile(versions["New"], file)
        wait_until(lambda: live.model.snapshot() is not snapshot())
        assert in_use.classify("apple", method="lm")[0].category == "Old"
        del in_use
        wait_until(lambda: snapshot() is None)
