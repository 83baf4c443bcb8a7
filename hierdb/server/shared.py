"""What the endpoints share."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from hierdb.server.live import LiveModel


async def _live(request: Request) -> LiveModel:
    return request.app.state.live


Live = Annotated[LiveModel, Depends(_live)]


def taking_turns(at_once: int) -> Any:
    """A queue for slow requests, so that they cannot take all the memory or all the threads."""

    async def turn(request: Request) -> AsyncIterator[None]:
        async with request.app.state.queues.setdefault(turn, asyncio.Semaphore(at_once)):
            yield

    return Depends(turn, scope="function")


def check_answers(texts: int, k: int, limit: int) -> None:
    if texts * k > limit:
        raise HTTPException(
            413, f"{texts:,} texts with k={k} are over the limit of {limit:,} answers a request."
        )
