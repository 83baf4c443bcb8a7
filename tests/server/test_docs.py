import shlex
import subprocess
import sys

from tests.pages import examples


def test_the_requests_in_the_manual(client):
    (commands,) = examples("server.md", "sh")
    for _, url, *data in map(shlex.split, commands.splitlines()):
        path = url.removeprefix("http://127.0.0.1:8000")
        if not data:
            reply = client.get(path)
        elif data[0] == "--json":
            reply = client.post(path, content=data[1], headers={"content-type": "application/json"})
        else:
            as_curl = {"content-type": "application/x-www-form-urlencoded"}
            reply = client.post(path, content="title\nfrying pan\n", headers=as_curl)
        assert " > " in reply.raise_for_status().text


def test_the_pool_in_the_manual(shop, tmp_path):
    (tmp_path / "pool.py").write_text(*examples("server.md", "python"))
    printed = subprocess.check_output(
        [sys.executable, tmp_path / "pool.py"], cwd=shop.file.parent, text=True, timeout=120
    )

    assert shop.classify("frying pan")[0].category in printed
