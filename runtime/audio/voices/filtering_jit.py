# pyright: reportArgumentType=false, reportAttributeAccessIssue=false, reportOptionalMemberAccess=false
"""The machine code of one filtered sample. numba's own vectors are slow on a loop so short."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from .filters import LANES, TAPS


def _filtered(_: Any, samples: Any, at: Any, weights: Any, row: Any, taps: Any, share: Any) -> Any:
    """The sum of so many samples, by weights that are a share of the way to the next row's."""

    def write(context: Any, b: Any, signature: Any, arguments: Any) -> Any:
        samples, at, weights, row, taps, share = arguments
        single, index = ir.FloatType(), ir.IntType(32)
        vector = ir.VectorType(single, LANES)

        def load(array: Any, start: Any) -> Any:
            data = context.make_array(signature.args[0])(context, b, array).data
            return b.load(b.bitcast(b.gep(data, [start]), vector.as_pointer()), align=4, typ=vector)

        def shuffled(value: Any, order: list[int]) -> Any:
            lanes = ir.Constant(ir.VectorType(index, len(order)), order)
            return b.shuffle_vector(value, value, lanes)

        def fused(x: Any, y: Any, plus: Any) -> Any:
            return b.fadd(b.fmul(x, y, flags=["contract"]), plus, flags=["contract"])

        nothing = ir.Constant(vector, None)
        shares = shuffled(b.insert_element(nothing, share, index(0)), [0] * LANES)

        def added(tap: Any, before: Any) -> Any:
            low, high = (load(weights, b.add(each, tap)) for each in (row, b.add(row, taps)))
            return fused(
                fused(b.fsub(high, low), shares, low), load(samples, b.add(at, tap)), before
            )

        value = nothing
        for tap in range(0, TAPS, LANES):  # every filter has these, and most no more
            value = added(taps.type(tap), value)
        total = cgutils.alloca_once_value(b, value)
        with cgutils.for_range_slice(b, taps.type(TAPS), taps, taps.type(LANES)) as (tap, _):
            b.store(added(tap, b.load(total)), total)
        value, width = b.load(total), LANES
        while width := width // 2:
            value = b.fadd(*(shuffled(value, [*range(n, n + width)]) for n in (0, width)))
        return b.extract_element(value, index(0))

    whole = types.int64
    return types.float32(samples, whole, weights, whole, whole, types.float32), write


filtered: Any = intrinsic(_filtered)
filtered.py_func = _filtered  # so that a kernel's fingerprint covers it
