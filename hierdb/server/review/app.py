"""The review page's endpoints. Each needs the token that only the command's own link has."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Header, HTTPException, Query, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import Field

from hierdb.server.app import PAGE as SHARED_PAGE
from hierdb.server.downloads import download
from hierdb.server.guard import Guard
from hierdb.server.problems import explain_problems
from hierdb.server.review import categories, views
from hierdb.server.review.filed import filed_rows
from hierdb.server.review.learner import Learner
from hierdb.server.review.session import Session
from hierdb.server.schemas import CategoryPath, Name, Strict

PAGE = Path(__file__).with_name("page")
MOST_CATEGORIES = 100

Precision = Annotated[float, Query(gt=0, lt=1)]


class Decided(Strict):
    row: int
    categories: list[CategoryPath] = Field(max_length=MOST_CATEGORIES)
    """None at all skips the row."""


def create_app(session: Session, token: str, precision: float) -> FastAPI:
    learner = Learner(session)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # Here, as the server ends the process by the signal that stopped it, right after this.
        learner.start()
        yield
        await asyncio.to_thread(learner.finish)

    async def authorised(authorization: Annotated[str, Header()] = "") -> None:
        if not secrets.compare_digest(authorization.encode(), f"Bearer {token}".encode()):
            raise HTTPException(403, "Open the whole link that `hierdb review` printed.")

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(Guard, host_names=())
    explain_problems(app)
    app.include_router(_router(session, learner, precision), dependencies=[Depends(authorised)])
    app.mount("/page", StaticFiles(directory=SHARED_PAGE))
    app.mount("/review", StaticFiles(directory=PAGE))

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    return app


def _router(session: Session, learner: Learner, first_precision: float) -> APIRouter:
    router = APIRouter()

    @router.get("/about")
    def about() -> Any:
        feed = Path(session.feed.name).name
        return {"model": session.file.name, "feed": feed, "precision": first_precision}

    @router.get("/turn")
    def turn() -> Any:
        with session.lock:
            return {"card": views.card(session), "last": views.last_decision(session)}

    @router.post("/decide")
    def decide(decided: Decided) -> Any:
        with session.lock:
            if not session.turn or session.turn.row != decided.row:
                raise HTTPException(409, "Another window has moved on, so that was not saved.")
            session.decide(categories.keys_of(session.revision, decided.categories))
            return turn()

    @router.post("/undo")
    def undo() -> Any:
        with session.lock:
            session.undo()
            return turn()

    @router.get("/search")
    def search(typed: Name) -> Any:
        text = session.feed.text(current.row) if (current := session.turn) else ""
        return categories.searched(session.revision, typed, text)

    @router.get("/progress")
    def progress(precision: Precision) -> Any:
        with session.lock:
            return views.progress(session, precision) | {"problem": learner.problem}

    @router.get("/download")
    def filed(precision: Precision, format: Literal["csv", "xlsx"] = "csv") -> Response:
        learner.catch_up()
        with session.lock:
            rows = filed_rows(session.feed, session.revision, session.labels(), precision)
        return download(rows, f"{Path(session.feed.name).stem}-filed", format)

    return router
