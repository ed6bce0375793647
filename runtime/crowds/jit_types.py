# pyright: reportAttributeAccessIssue=false, reportOptionalMemberAccess=false
"""Teaches numba rows and tables, and reads a function's annotations as its signature."""

import operator
import typing
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_cast
from numba.core.typeconv.castgraph import Conversion
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)
from numba.np.arrayobj import make_array, populate_array
from numba.np.numpy_support import from_dtype

from . import jit_natives  # noqa: F401
from .jit_vectors import VECTORS, VectorType
from .rows import Row, Rows, Text, dtype_of, is_row, optional, view_of

_BYTE, _LONG = ir.IntType(8), ir.IntType(64)
_PLAIN: dict[Any, Any] = {bool: types.boolean, int: types.int64, float: types.float64}
_PLAIN |= {Text: types.int64, None: types.none, type(None): types.none, **VECTORS}
_NUMBERS = types.Array(types.float64, 1, "C")


class RowType(types.Type):
    """The address of a row. It holds no class, so that a cached kernel needs no import."""

    def __init__(self, title: str, fields: tuple[tuple[str, Any, Any], ...], size: int) -> None:
        self.title, self.fields, self.size = title, fields, size
        super().__init__(f"Row({title})")

    @property
    def key(self) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self.title, self.fields

    def field(self, name: str) -> tuple[Any, Any] | None:
        """A field's type and its place."""
        return next(((kind, place) for key, kind, place in self.fields if key == name), None)

    def can_convert_to(self, typingctx: Any, other: Any) -> Any:
        is_base = isinstance(other, RowType) and self.fields[: len(other.fields)] == other.fields
        return Conversion.safe if is_base else None


class RowsType(types.Type):
    """The address and the length of a table."""

    def __init__(self, row: Any, place: Any, size: int) -> None:
        self.row, self.place, self.size = row, place, size
        super().__init__(f"Rows({row})")

    @property
    def key(self) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self.row


def type_of(annotation: Any) -> Any:
    """numba's type for an annotation, or None if it must be inferred."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is None and annotation in _PLAIN:
        return _PLAIN[annotation]
    if is_row(annotation):
        dtype, fields = annotation.DTYPE, annotation.FIELDS.items()
        places = ((n, _field_type(kind), _place(kind, dtype.fields[n][1])) for n, kind in fields)
        return RowType(annotation.__name__, tuple(places), dtype.itemsize)
    if inner := optional(annotation):
        return (found := type_of(inner)) and types.Optional(found)
    if origin is Rows:
        (item,) = arguments
        return (found := type_of(item)) and RowsType(
            found, _place(item, 0), dtype_of(item).itemsize
        )
    if origin is np.ndarray and set(shape := typing.get_args(arguments[0])) == {int}:
        (item,) = typing.get_args(arguments[1])
        return types.Array(from_dtype(np.dtype(item)), len(shape), "C")
    if origin is tuple and None not in (parts := [type_of(each) for each in arguments]):
        return types.BaseTuple.from_types(parts)
    return None


def _field_type(kind: Any) -> Any:
    if view := view_of(kind):
        return types.Array(from_dtype(np.dtype(view.dtype)), view.dimensions, "C")
    return _NUMBERS if typing.get_origin(kind) is typing.Annotated else type_of(kind)


def _place(kind: Any, offset: int) -> Any:
    """A field's offset, and for some also that of its flag, or its count."""
    if view_of(kind):
        return offset
    if inner := optional(kind):
        return offset, offset + dtype_of(inner).itemsize
    return (offset, kind.__metadata__[0]) if typing.get_origin(kind) is typing.Annotated else offset


@register_model(RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: RowType) -> None:
        super().__init__(manager, kind, _BYTE.as_pointer())


@register_model(RowsType)
class _RowsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: RowsType) -> None:
        super().__init__(manager, kind, ir.LiteralStructType([_BYTE.as_pointer(), _LONG]))


@typeof_impl.register(Row)
def _type_of_row(row: Row, context: Any) -> RowType:
    row._numba_type_ = type_of(type(row))  # where numba looks first, next time
    return row._numba_type_


@unbox(RowType)
def _unbox(kind: RowType, row: Any, c: Any) -> NativeValue:
    address = c.pyapi.object_getattr_string(row, "_address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer)


@lower_cast(RowType, RowType)
def _as_base(context: Any, builder: Any, source: RowType, target: RowType, row: Any) -> Any:
    return row


@infer_getattr
class _Fields(AttributeTemplate):
    key = RowType

    def generic_resolve(self, row: RowType, name: str) -> Any:
        return (field := row.field(name)) and field[0]


def _at(builder: Any, row: Any, offset: int, held: Any) -> Any:
    return builder.bitcast(builder.gep(row, [_LONG(offset)], inbounds=True), held.as_pointer())


def _load(context: Any, builder: Any, row: Any, kind: Any, place: Any) -> Any:
    if isinstance(kind, RowType):
        return _at(builder, row, place, _BYTE)
    if isinstance(kind, types.Optional):
        value = context.make_helper(builder, kind)
        value.data = _load(context, builder, row, kind.type, place[0])
        value.valid = _load(context, builder, row, types.boolean, place[1])
        return value._getvalue()
    if isinstance(kind, types.Array):
        return _array(context, builder, row, kind, place)
    model = context.data_model_manager[kind]
    return model.from_data(builder, builder.load(_at(builder, row, place, model.get_data_type())))


def _array(context: Any, builder: Any, row: Any, kind: Any, place: Any) -> Any:
    item = context.get_data_type(kind.dtype)
    if isinstance(place, tuple):
        data, shape = _at(builder, row, place[0], item), [_LONG(place[1])]
    else:
        words = (_at(builder, row, place + 8 * each, _LONG) for each in range(1 + kind.ndim))
        address, *shape = map(builder.load, words)
        data = builder.inttoptr(address, item.as_pointer())
    strides = [_LONG(context.get_abi_sizeof(item))]
    for count in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], count))
    array = make_array(kind)(context, builder)
    populate_array(array, data, shape, strides, strides[-1], None)
    return array._getvalue()


def _store(context: Any, builder: Any, row: Any, kind: Any, place: Any, value: Any) -> None:
    if isinstance(kind, types.Optional):
        parts = context.make_helper(builder, kind, value)
        _store(context, builder, row, kind.type, place[0], parts.data)
        _store(context, builder, row, types.boolean, place[1], parts.valid)
    elif isinstance(kind, RowType):
        cgutils.raw_memmove(builder, _at(builder, row, place, _BYTE), value, _LONG(kind.size), 1)
    else:
        assert isinstance(kind, types.Number | types.Boolean | VectorType)
        data = context.data_model_manager[kind].as_data(builder, value)
        builder.store(data, _at(builder, row, place, data.type))


@lower_getattr_generic(RowType)
def _get_field(context: Any, builder: Any, kind: RowType, row: Any, name: str) -> Any:
    return _load(context, builder, row, *kind.field(name))  # pyright: ignore


@lower_setattr_generic(RowType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind, place = signature.args[0].field(name)
    value = context.cast(builder, values[1], signature.args[1], kind)
    _store(context, builder, values[0], kind, place, value)


@type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda rows: types.int64 if isinstance(rows, RowsType) else None


@type_callable(operator.getitem)
def _type_get_row(context: Any) -> Any:
    return lambda rows, index: rows.row(rows, types.int64) if isinstance(rows, RowsType) else None


@type_callable(operator.setitem)
def _type_set_row(context: Any) -> Any:
    def typer(rows: Any, index: Any, row: Any) -> Any:
        return types.none(rows, types.int64, rows.row) if isinstance(rows, RowsType) else None

    return typer


@lower_builtin(len, RowsType)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@lower_builtin(operator.getitem, RowsType, types.int64)
def _get_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows = signature.args[0]
    return _load(context, builder, _row_at(builder, rows, values), rows.row, rows.place)


def _row_at(builder: Any, rows: RowsType, values: Any) -> Any:
    offset = builder.mul(values[1], _LONG(rows.size))
    return builder.gep(builder.extract_value(values[0], 0), [offset], inbounds=True)


@lower_builtin(operator.setitem, RowsType, types.int64, types.Any)
def _set_row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows = signature.args[0]
    _store(context, builder, _row_at(builder, rows, values), rows.row, rows.place, values[2])
    return context.get_dummy_value()
