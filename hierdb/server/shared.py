"""What the endpoints share."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from hierdb.server.live import LiveModel


def live_model(request: Request) -> LiveModel:
    """For the busiest endpoints, which cannot afford to resolve a dependency."""
    return request.app.state.live


async def _live(request: Request) -> LiveModel:
    return live_model(request)


Live = Annotated[LiveModel, Depends(_live)]


Turns = Callable[[Request], AbstractAsyncContextManager[None]]


def turns(at_once: int, from_bytes: int = 0) -> Turns:
    """A queue for slow requests, so that they cannot take all the memory or all the threads.

    Those with a body of under `from_bytes` pass it by.
    """

    @asynccontextmanager
    async def turn(request: Request) -> AsyncIterator[None]:
        queue = request.app.state.queues.setdefault(turn, asyncio.Semaphore(at_once))
        is_small = from_bytes and len(await request.body()) < from_bytes
        async with nullcontext() if is_small else queue:
            yield

    return turn


def in_turn(queue: Turns) -> Any:
    """The dependency that runs an endpoint in its turn."""

    async def waited(request: Request) -> AsyncIterator[None]:
        async with queue(request):
            yield

    return Depends(waited, scope="function")


def taking_turns(at_once: int) -> Any:
    """The same, in a queue of its own."""
    return in_turn(turns(at_once))


def check_answers(texts: int, k: int, limit: int) -> None:
    if texts * k > limit:
        raise HTTPException(
            413, f"{texts:,} texts with k={k} are over the limit of {limit:,} answers a request."
        )
