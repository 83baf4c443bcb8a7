"""The one place that compiles with Numba.

`_nrt` and the two intrinsics reach below Numba's stable API, so pyproject.toml admits only the
releases that they were tested on.
"""

import hashlib
import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from platformdirs import user_cache_path

CACHE_LINE = 64

_jit: Any = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)
_intrinsic: Any = intrinsic  # callers leave out the first parameter, which mypy cannot know


@cache
def cache_folder() -> Path | None:
    """Where compiled kernels are kept, or None if that cannot be written.

    Numba would use the package's own folder, where pip leaves them behind. It also misses a change
    outside a kernel's own file, so the folder is named for all that kernels are made of.
    """
    version = hashlib.sha256()
    for file in sorted(Path(__file__).parent.rglob("*.py")):
        if b"hierdb.jit" in (source := file.read_bytes()) or file.name == "spec.py":
            version.update(source)
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("hierdb"))
    folder = root / f"kernels-{version.hexdigest()[:12]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:  # as in a read-only container
        return None
    return folder if os.access(folder, os.W_OK) else None


def kernel(function: Callable[..., Any], fastmath: bool = False) -> Any:
    """Compile a function that Python calls. It lets other threads run meanwhile."""
    folder, config = cache_folder(), vars(numba.config)
    others = config["CACHE_DIR"]  # the host program's kernels stay where they are
    config["CACHE_DIR"] = str(folder)
    try:
        return _jit(function, cache=bool(folder), nogil=True, fastmath=fastmath)
    finally:
        config["CACHE_DIR"] = others


summing = partial(kernel, fastmath=True)
# One that only kernels call needs no wrapper for Python, which is slow to compile.
subroutine = _jit(no_cpython_wrapper=True, fastmath=True)
# Without its runtime, a function does not count references to its arrays, which halves some loops.
inlined = _jit(forceinline=True, no_cpython_wrapper=True, _nrt=False)
inlined_summing = _jit(forceinline=True, no_cpython_wrapper=True, _nrt=False, fastmath=True)


@_intrinsic
def prefetch(_: Any, array: Any, i: Any) -> Any:
    """Start to load array.flat[i] into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        arguments = [address, *map(cgutils.int32_t, (0, 3, 1))]  # to read, to keep, as data
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments
        )

    return types.void(array, types.uint64), generate


def row_adder(width: int) -> Callable[..., None]:
    """add(sums, i, factor, rows, j) does sums[i] += factor * rows[j], for C arrays that wide."""

    @_intrinsic
    def add(_: Any, sums: Any, i: Any, factor: Any, rows: Any, j: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            def row(argument: int) -> Any:
                kind = signature.args[argument]
                data = context.make_array(kind)(context, builder, values[argument]).data
                # Counted in numbers, since LLVM pads a vector to a power of two.
                start = builder.mul(values[argument + 1], values[argument + 1].type(width))
                vector = ir.VectorType(context.get_data_type(kind.dtype), width)
                return builder.bitcast(builder.gep(data, [start]), vector.as_pointer())

            doubles, target = ir.VectorType(ir.DoubleType(), width), row(0)
            factors = doubles(None)
            for lane in range(width):
                factors = builder.insert_element(factors, values[2], ir.IntType(32)(lane))
            added = builder.fpext(builder.load(row(3), align=4), doubles)
            product = builder.fmul(added, factors, flags=["fast"])
            total = builder.fadd(builder.load(target, align=4), product, flags=["fast"])
            builder.store(total, target, align=4)

        return types.void(sums, types.intp, types.float64, rows, types.intp), generate

    return add
