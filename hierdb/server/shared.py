"""What the endpoints share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from hierdb.server.live import LiveModel


async def _live(request: Request) -> LiveModel:
    return request.app.state.live


Live = Annotated[LiveModel, Depends(_live)]


def taking_turns(at_once: int, from_bytes: int = 0) -> Any:
    """A queue for slow requests, so that they cannot take all the memory or all the threads.

    Those with a body of under `from_bytes` pass it by.
    """

    async def turn(request: Request) -> AsyncIterator[None]:
        queue = request.app.state.queues.setdefault(turn, asyncio.Semaphore(at_once))
        is_small = from_bytes and len(await request.body()) < from_bytes
        async with nullcontext() if is_small else queue:
            yield

    return Depends(turn, scope="function")


def check_answers(texts: int, k: int, limit: int) -> None:
    if texts * k > limit:
        raise HTTPException(
            413, f"{texts:,} texts with k={k} are over the limit of {limit:,} answers a request."
        )
