"""Put the server together."""

import os
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from hierdb.server import files, texts
from hierdb.server.guard import Guard
from hierdb.server.live import LiveModel
from hierdb.server.problems import explain_problems
from hierdb.server.schemas import Problem
from hierdb.store.connection import Resources

PAGE = Path(__file__).with_name("page")


def create_app(
    model: str | os.PathLike[str],
    *,
    host_names: Iterable[str] = (),
    threads: int | None = None,
    memory: str | None = None,
) -> FastAPI:
    """An ASGI app that answers to localhost, IP addresses and `host_names` (`*` is any)."""
    live = LiveModel(Path(model), Resources(threads, memory))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with live.following():
            yield

    app = FastAPIOffline(
        title="hierdb",
        summary="File text into a taxonomy.",
        version=version("hierdb"),
        redoc_url=None,
        responses={"4XX": {"model": Problem, "description": "A message that names the cause"}},
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
        lifespan=lifespan,
    )
    app.state.live, app.state.queues = live, {}
    app.add_middleware(Guard, host_names=host_names)
    explain_problems(app)
    app.include_router(texts.router)
    app.include_router(files.router)
    app.mount("/page", StaticFiles(directory=PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    return app
