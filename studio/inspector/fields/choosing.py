"""Chooses the built-in widget for a row."""

from typing import Any

from ....nodes.port_types import Plain
from ..rows import Entry
from .asset import AssetField
from .base import Field, bare_port
from .color import ColorField
from .curve import CurveField
from .expression import ExpressionField
from .gradient import GradientField
from .numbers import NumberField, Vec2Field, Vec3Field, Vec4Field
from .picking import BoolField, ChoiceField, PickField
from .records import RecordField
from .text import TextField, TomlField
from .texture import TextureField
from .wires import WireField

# The first that suits is used.
_FIELDS: list[type[Field]] = [
    *(NumberField, BoolField, TextField, ChoiceField, Vec2Field, Vec3Field, Vec4Field),
    *(ColorField, CurveField, GradientField, TextureField, RecordField),
]


def is_computed(value: Any) -> bool:
    """Whether it is a wire or an expression."""
    return isinstance(value, dict) and bool(value.keys() & {"from", "expr"})


def suits(field_class: type[Field], entry: Entry) -> bool:
    """Whether a widget can show the value of every node."""
    port = bare_port(entry.port)
    return all(field_class.suits(port, value) for value in entry.values)


def built_in_field(entry: Entry) -> type[Field]:
    """With nothing better, it is a line of TOML."""
    if entry.widget and suits(entry.widget, entry):
        return entry.widget
    if all(map(is_computed, entry.values)):
        options = [WireField, *[ExpressionField] * bool(entry.scope)]
    elif isinstance(kind := bare_port(entry.port).type, Plain) and kind.is_handle:
        options = [WireField]
    else:
        picker = PickField if entry.port.asset is None else AssetField
        options = [*[picker] * bool(entry.names), *_FIELDS]
    return next((each for each in options if suits(each, entry)), TomlField)
