import asyncio
import tempfile
import threading
import time

import httpx
import pytest

from hierdb.server import limits
from hierdb.server.app import create_app


def post_at_once(app, paths, body):
    async def post():
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await asyncio.gather(*(client.post(path, **body()) for path in paths))

    return asyncio.run(post())


async def stalled():
    yield b"text\n" + b"pan\n" * 10_000
    await asyncio.Event().wait()


async def trickling():
    while True:
        yield b" "
        await asyncio.sleep(0.01)


@pytest.mark.parametrize("body", [stalled, trickling])
def test_slow_bodies_are_timed_out_and_leave_nothing(shop, body, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_STALL_SECONDS", 0.2)
    app = create_app(shop.file)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    paths = ["/classify_file", "/classify"] * 10

    replies = post_at_once(app, paths, lambda: {"content": body()})
    assert {(reply.status_code, reply.headers["connection"]) for reply in replies} == {
        (408, "close")
    }
    assert not list(tmp_path.iterdir())


def test_large_texts_are_classified_one_at_a_time(shop, monkeypatch):
    running, counts = [], []

    def classify(*_, **__):
        running.append(1)
        time.sleep(0.05)
        counts.append(len(running))
        running.pop()
        return []

    app = create_app(shop.file)
    monkeypatch.setattr(app.state.live.model, "classify", classify)
    post_at_once(app, ["/classify"] * 4, lambda: {"json": {"text": "a" * limits.LARGE_JSON_BYTES}})

    assert counts == [1] * 4


@pytest.mark.parametrize(
    ("asked", "is_quick"),
    [
        ({"text": "poêle"}, True),
        ({"text": "pan " * 300}, False),
        ({"text": "フライパン"}, False),
        ({"text": "pan", "method": "bm25"}, False),
        ({"text": "pan", "under": "Electronics"}, False),
    ],
)
def test_only_a_quick_answer_holds_up_other_requests(shop, monkeypatch, asked, is_quick):
    app, threads = create_app(shop.file), []
    monkeypatch.setattr(
        app.state.live.model,
        "classify",
        lambda *_, **__: threads.append(threading.get_ident()) or [],
    )
    post_at_once(app, ["/classify"], lambda: {"json": asked})
    assert [thread == threading.get_ident() for thread in threads] == [is_quick]
