# pyright: reportAttributeAccessIssue=false
"""What numba must know for fields' kernels, beyond what it does for crowds."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.errors import NumbaError
from numba.extending import NativeValue, overload, unbox

from .. import maths
from ..axes import axes_of
from ..crowds.jit_vectors import VectorType

__all__ = ["NumbaError"]


@unbox(VectorType)
def _unbox_vector(kind: VectorType, value: Any, c: Any) -> NativeValue:
    """So that a vector can be an argument, and an edit of it needs no new machine code."""
    vector = ir.ArrayType(ir.FloatType(), kind.width)(ir.Undefined)
    for index, axis in enumerate("xyzw"[: kind.width]):
        part = c.pyapi.object_getattr_string(value, axis)
        number = c.builder.fptrunc(c.pyapi.float_as_double(part), ir.FloatType())
        c.pyapi.decref(part)
        vector = c.builder.insert_value(vector, number, index)
    return NativeValue(vector)


@overload(maths.minimum, strict=False)
def _smaller_number(a: Any, b: Any) -> Any:
    return (lambda a, b: min(a, b)) if _are_numbers(a, b) else None


@overload(maths.maximum, strict=False)
def _larger_number(a: Any, b: Any) -> Any:
    return (lambda a, b: max(a, b)) if _are_numbers(a, b) else None


@overload(axes_of, strict=False)
def _axes_of(point: Any) -> Any:
    if _are_numbers(point):
        return lambda point: (float(point), 0.0, 0.0, 1)
    if getattr(point, "width", 0) == 2:
        return lambda point: (point.x, point.y, 0.0, 2)
    return lambda point: (point.x, point.y, point.z, 3)


def _are_numbers(*kinds: Any) -> bool:
    return all(isinstance(kind, types.Number) for kind in kinds)
