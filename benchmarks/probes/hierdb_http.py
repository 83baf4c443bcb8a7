"""The server with one more route, which does nothing."""

import asyncio
from multiprocessing import get_context
from time import perf_counter

from harness import Figures, column, serve
from load import HOST, post, waits_of

from hierdb.server import listening
from hierdb.server.app import create_app

CLIENTS, ROUNDS, SECONDS = 16, 3, 1


def _run(path: str, listener: object) -> None:
    app = create_app(path)

    @app.post("/empty")
    async def empty() -> None:
        pass

    listening.run(app, listener, "")


def rates(path: str, test_file: str) -> Figures:
    """Requests a second. Both routes get the same bodies, in turns."""
    listener, texts = listening.listen(HOST, 0), column(test_file, "text")[:2000]
    server = get_context("spawn").Process(target=_run, args=(path, listener))
    server.start()

    def rate(route: str) -> float:
        requests, start = [post(f"/{route}", {"text": text}) for text in texts], perf_counter()
        waits = asyncio.run(waits_of(listener.getsockname()[1], requests, CLIENTS, start + SECONDS))
        return len(waits) / (perf_counter() - start)

    try:
        rate("classify")  # which waits for the model to load
        turns = [(rate("classify"), rate("empty")) for _ in range(ROUNDS)]
    finally:
        server.terminate()
    return dict(zip(("classify", "empty"), map(max, zip(*turns, strict=True)), strict=True))


if __name__ == "__main__":
    serve(rates)
