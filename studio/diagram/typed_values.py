"""How an unwired value is edited on its node: as text, or by dragging."""

import math
from typing import Any

from ...compiler.expressions.conversions import choices_of
from ...compiler.expressions.literals import checked, literal
from ...compiler.report import Problem
from ...graphs import EditError
from ...nodes.port_types import (
    BOOL,
    BUILT_IN,
    COLOR,
    INT,
    STR,
    Generic,
    ListOf,
    Maybe,
    PortType,
    core,
)
from ...nodes.ports import Port, Range
from ...nodes.shaders import TEXTURE
from .model import Editor, Socket
from .values import is_number, is_vector, parse_line, toml_line


def editor_for(port_type: PortType, value: Any) -> Editor | None:
    """None is for a type that can only be wired, such as a texture."""
    inner = port_type.item if isinstance(port_type, Maybe) else port_type
    if isinstance(value, dict):
        return "text"
    if inner == BOOL or isinstance(value, bool):
        return "bool"
    if inner == COLOR:
        return "color"
    if choices_of(inner):
        return "choice"
    if is_number(value) or (is_vector(value, 2, 3, 4) and not isinstance(inner, ListOf)):
        return "number"
    can_be_typed = isinstance(core(inner), Generic) or core(inner) in BUILT_IN.values()
    return "text" if value is not None or can_be_typed else None


def as_typed(socket: Socket) -> str:
    """A socket's value as one would type it."""
    value = socket.held
    if isinstance(value, dict) and value.keys() == {"expr"}:
        return f"= {value['expr']}"
    if socket.type == TEXTURE and socket.is_default:
        return ""
    if isinstance(value, str) and _is_text(socket.type):
        return value
    return toml_line(value).strip("[ ]") if socket.editor == "number" else toml_line(value)


def from_typed(text: str, port: Port, declared: PortType | None) -> Any:
    """The value that was typed, or None to reset the port. Raises `EditError`."""
    if text.lstrip().startswith("=") and not port.setting:
        if not (expression := text.lstrip()[1:].strip()):
            raise EditError(f"{port.name}: type an expression after `=`, as in `= speed * 2`.")
        return {"expr": expression}
    if _is_text(port.type) and not (port.type == TEXTURE and text.lstrip().startswith("{")):
        return text or None
    is_bare_list = "," in text and not text.lstrip().startswith(("[", "{", '"', "'"))
    value = parse_line(f"[{text}]" if is_bare_list else text)
    if declared and not (
        value is None or isinstance(value, dict) or isinstance(core(declared), Generic)
    ):
        try:
            checked(literal(value, declared), port)
        except Problem as problem:
            raise EditError(f"{port.name}: {problem}") from None
    return value


def is_pitch(port: Port) -> bool:
    """Whether it spans the range of hearing, and so is dragged by octaves."""
    return port.unit == "Hz" and port.range is not None and 10_000 <= port.range.high < math.inf


def dragged_pitch(hertz: float, pixels: float, *, is_fine: bool = False) -> float:
    """An octave takes 40 pixels. It leaves 0 by way of a slow wave."""
    moved = max(hertz, 0.1) * 2 ** min(pixels / (400 if is_fine else 40), 32)
    return float(f"{moved:.{3 + is_fine}g}")


def dragged(number: float, port: Port, pixels: float, *, is_fine: bool = False) -> float:
    """A number after a sideways drag, within its port's range."""
    bounds = port.range or Range()
    if not math.isfinite(number):
        return number
    if core(port.type) == INT:
        return int(min(bounds.high, max(bounds.low, number + round(pixels / 8))))
    if is_pitch(port):
        moved = dragged_pitch(number, pixels, is_fine=is_fine)
        return float(min(bounds.high, max(bounds.low, moved)))
    span = bounds.high - bounds.low
    scale = span / 2 if 0 < span < math.inf else 100 if port.unit == "°" else max(1, abs(number))
    digits = 2 + is_fine - math.floor(math.log10(scale))
    moved = round(number + pixels * 10.0**-digits, max(0, digits))
    return float(min(bounds.high, max(bounds.low, moved)))


def _is_text(port_type: PortType | None) -> bool:
    return port_type in (STR, Maybe(STR), TEXTURE)
