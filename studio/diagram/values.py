"""Values as a file writes them, and as one line of text."""

import dataclasses
import enum
from collections.abc import Mapping
from typing import Any

import toml_rs
import tomlrt

from ...graphs import EditError
from ...nodes.ports import Port
from ...runtime.maths import Color, Quat, Vec2, Vec3, linear_to_srgb, shortest_float32


def toml_line(value: Any) -> str:
    """A value as TOML. None, which stands for no value, is blank."""
    if value is None:
        return ""
    document = tomlrt.loads("v=0")
    document["v"] = value
    return tomlrt.dumps(document).removeprefix("v=").strip()


def parse_line(text: str) -> Any:
    """The value of a line of TOML, or None if it is blank. Raises `EditError`."""
    if not text.strip():
        return None
    try:
        (value,) = toml_rs.loads(f"v = {text}", toml_version="1.1.0").values()
    except ValueError:
        examples = '1.5, true, "text", [1, 2, 3] or { expr = "a * 2" }'
        raise EditError(f"{text[:40]!r} is not a value. Write one such as {examples}.") from None
    return value


def default_of(port: Port) -> Any:
    """A port's default as a file would write it, or None."""
    return None if port.required else _written(port.default)


def _written(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Quat):
        parts = value.x, value.y, value.z, value.w
        return [0.0] * 3 if value == Quat() else [shortest_float32(part) for part in parts]
    if isinstance(value, Vec2 | Vec3 | Color):
        parts = [shortest_float32(part) for part in value.to_list()]
        return (isinstance(value, Color) and _as_it_was_typed(parts)) or parts
    if isinstance(value, list | tuple):
        items = [_written(item) for item in value]
        return None if None in items else items
    if dataclasses.is_dataclass(value):
        fields = {f.name: _written(getattr(value, f.name)) for f in dataclasses.fields(value)}
        blank = {f.name for f in dataclasses.fields(value) if fields[f.name] == "" == f.default}
        return {n: each for n, each in fields.items() if each is not None and n not in blank}
    return value if isinstance(value, bool | int | float | str) else None


def _as_it_was_typed(color: list[float]) -> str | None:
    """The `#rrggbb` that a colour was made from, if its own digits would say less."""
    steps = [255 * linear_to_srgb(part) for part in color[:3] if 0 <= part <= 1]
    is_exact = len(steps) == 3 and all(abs(each - round(each)) < 1e-3 for each in steps)
    is_long = any(part != round(part, 4) for part in color)
    return hex_color(color) if is_exact and is_long and color[3] == 1 else None


def is_number(value: Any) -> bool:
    """Whether it is a number, which true and false are not."""
    return type(value) in (int, float)


def is_vector(value: Any, *lengths: int) -> bool:
    """Whether it is a list of so many numbers."""
    return isinstance(value, list) and len(value) in lengths and all(map(is_number, value))


def hex_color(value: Any) -> str | None:
    """The `#rrggbb` or `#rrggbbaa` nearest to a colour, if it is one."""
    if is_vector(value, 3, 4):
        linear = [min(1.0, part) if part > 0 else 0.0 for part in value]
        parts = [*map(linear_to_srgb, linear[:3]), *(alpha for alpha in linear[3:] if alpha < 1)]
        return "#" + bytes(round(part * 255) for part in parts).hex()
    is_hex = isinstance(value, str) and value[:1] == "#" and len(value) in (7, 9)
    return value if is_hex and set(value[1:].lower()) <= set("0123456789abcdef") else None


def short_text(value: Any, unit: str = "") -> str:
    """A value in few letters, to be read on a node."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if is_number(value) or is_vector(value, 2, 3, 4):
        numbers = value if isinstance(value, list) else [value]
        text = ", ".join(f"{each:g}" if type(each) is float else str(each) for each in numbers)
        return f"{text}{unit}" if unit in ("", "°") else f"{text} {unit}"
    if isinstance(value, list):
        return f"{len(value)} item{'s' * (len(value) != 1)}"
    if isinstance(value, Mapping):
        for key, sign in (("expr", "="), ("from", "←"), ("to", "→")):
            if key in value:
                return f"{sign} {short_text(value[key])}"
        return ", ".join(f"{key} {short_text(each)}" for key, each in value.items())[:80]
    return " ".join(str(value)[:80].split())
