"""A whole row of numbers in one step. Numba does not find this for short rows by itself."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def row_adder(width: int) -> Callable[..., None]:
    """add(sums, i, factor, rows, j) does sums[i] += factor * rows[j], for C arrays that wide."""

    @intrinsic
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
