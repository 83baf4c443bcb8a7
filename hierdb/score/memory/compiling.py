"""How the loops are compiled and run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numba

Part = TypeVar("Part")
Result = TypeVar("Result")

# Numba keeps each kernel on disk until the kernel's own file changes. After editing a function that
# another file's kernels call, delete __pycache__.
_jit: Any = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: Callable[..., Any], fastmath: bool = False) -> Any:
    try:
        return _jit(function, cache=True, nogil=True, fastmath=fastmath)
    except RuntimeError:  # no folder can be written, as in a read-only container
        return _jit(function, nogil=True, fastmath=fastmath)


summing = partial(kernel, fastmath=True)
# Without its runtime, a function does not count references to its arrays, which halves some loops.
inlined = _jit(forceinline=True, no_cpython_wrapper=True, _nrt=False)

CHUNK = 256
"""Texts that go through the kernels together: few enough for their weights to stay cached."""


def chunks(count: int, size: int = CHUNK) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel(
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
