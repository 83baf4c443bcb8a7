import csv
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest

import hierdb
from tests.samples import GOODS, goods


class Review(httpx.Client):
    """What the page asks of the server."""

    def card(self):
        return self.get("/turn").json()["card"]

    def decide(self, card, *categories):
        decision = {"row": card["row"], "categories": list(filter(None, categories))}
        reply = self.post("/decide", json=decision)
        return reply.raise_for_status().json()["card"]

    def learned(self, precision=0.8):
        deadline = time.monotonic() + 120
        while (found := self.get("/progress", params={"precision": precision}).json())["unlearned"]:
            assert time.monotonic() < deadline and not found["problem"], found
            time.sleep(0.1)
        return found


@pytest.fixture
def model(tmp_path, request):
    examples = getattr(request, "param", None) or goods(0, 100, noise=0)
    taxonomy = [
        {"path": path, "code": f"C{number:02}", "description": f"About {path.lower()}"}
        for number, path in enumerate(GOODS)
    ]
    file = tmp_path / "m.duckdb"
    hierdb.build(file, examples, taxonomy=taxonomy).close()
    return file


@pytest.fixture
def reviewing(model, tmp_path):
    """The real command on these texts, until the block ends with that signal."""

    @contextmanager
    def reviewing(texts, stop=signal.SIGINT):
        with (tmp_path / "feed.csv").open("w", newline="", encoding="utf-8") as file:
            rows = ((f"{number:04}", text) for number, text in enumerate(texts))
            csv.writer(file).writerows([("sku", "title"), *rows])
        options = "--input", tmp_path / "feed.csv", "--text", "title", "--precision", "0.8"
        command = [sys.executable, "-m", "hierdb", "review", model, *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                greeting = server.stderr.readline()
                link = re.search(r"(http://127\.0\.0\.1:\d+)/#(\S+)", greeting)
                assert link, greeting
                headers = {"authorization": f"Bearer {link[2]}"}
                with Review(
                    base_url=link[1], headers=headers, timeout=120, trust_env=False
                ) as client:
                    client.link = link[0]
                    client.get("/about").raise_for_status()  # it has started, and can be stopped
                    yield client
            finally:
                server.send_signal(stop)
                log = server.communicate(timeout=120)[1]
        assert "Traceback" not in log, log
        assert server.returncode == (0 if stop == signal.SIGINT else -stop), log

    return reviewing
