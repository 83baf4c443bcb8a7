"""Cut work into chunks, and run them on threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

CHUNK = 256
"""Texts that go through the kernels together: few enough for their weights to stay cached."""


def chunks(count: int, size: int = CHUNK) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel[Part, Result](
    work: Callable[[Part], Result], parts: Iterable[Part], threads: int
) -> Iterator[Result]:
    """`map` on threads, which the kernels let run at once. It keeps only a few results ahead."""
    if threads == 1:
        yield from map(work, parts)
        return
    with ThreadPoolExecutor(threads) as pool:
        ahead: deque[Future[Result]] = deque()
        for part in parts:
            ahead.append(pool.submit(work, part))
            if len(ahead) > threads:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def in_background[Part, Result](
    work: Callable[[Part], Result], parts: Iterable[Part], threads: int, *, singly: bool = False
) -> Iterator[Result]:
    """`map` on threads that start at once, while the caller goes on. It keeps all the results.

    `singly` takes one part at a time, for work that needs much memory.
    """
    if threads == 1:
        return map(work, parts)
    pool = ThreadPoolExecutor(1 if singly else threads)
    results = pool.map(work, parts)
    pool.shutdown(wait=False)
    return results
