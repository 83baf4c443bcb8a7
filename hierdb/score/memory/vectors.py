"""Two things that processors can do and Numba does not find by itself."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_intrinsic: Any = intrinsic  # callers leave out the first parameter, which mypy cannot know


@_intrinsic
def prefetch(_: Any, array: Any, i: Any) -> Any:
    """Start to load array[i] into the cache, without waiting for it."""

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
                vector = ir.VectorType(context.get_data_type(kind.dtype), width)
                return builder.gep(
                    builder.bitcast(data, vector.as_pointer()), [values[argument + 1]]
                )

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
