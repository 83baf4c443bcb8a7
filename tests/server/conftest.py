import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest


@contextmanager
def _serving(model, *options):
    """The real command on a free port, and a client for it."""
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


@pytest.fixture(scope="session")
def client(shop):
    with _serving(shop.file, "--allow-host", "Shop.Example") as client:
        yield client
