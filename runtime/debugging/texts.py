"""A running game's values as short texts, and as numbers to plot."""

import contextlib
import numbers
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any

from ..maths import Color, Quat, Vec2, Vec3
from ..render import Depth, Objects, Target, Texture
from ..render.steps import steps_of
from ..world import GameObject

MAX_TEXT = 48
MAX_ITEMS = 4
AXES = {Vec2: "xy", Vec3: "xyz", Color: "rgba", Quat: "xyzw"}


class Worded(str):
    """Stands for a value that has already been put into words."""


def outputs_of(name: str, result: Any) -> Iterator[tuple[str, object]]:
    """A node's result by its keys: its name, or `node.port` for each of several outputs."""
    ports = result._asdict() if isinstance(result, tuple) and hasattr(result, "_asdict") else result  # pyright: ignore[reportAttributeAccessIssue]
    if not isinstance(ports, dict) or "." in name:
        yield name, result
    elif len(ports) == 1:
        yield name, next(iter(ports.values()))
    else:
        yield from ((f"{name}.{port}", value) for port, value in ports.items())


def numbers_of(outputs: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, float]]:
    """Those that can be plotted, and each axis of a vector."""
    for key, value in outputs:
        for axis in AXES.get(type(value), ""):
            yield f"{key}.{axis}", getattr(value, axis)
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            with contextlib.suppress(OverflowError):
                yield key, float(value)


def short_text(value: object) -> str:
    """A value in one short line."""
    try:
        text = " ".join(_text(value, depth=2)[: 4 * MAX_TEXT].split())
    except Exception:  # noqa: BLE001
        text = type(value).__name__  # a user's `__repr__` is no reason to stop the game
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1]}…"


def _text(value: Any, depth: int) -> str:
    if isinstance(value, Worded):
        return value
    if isinstance(value, Texture | Depth | Target):
        return "{}\N{MULTIPLICATION SIGN}{}".format(*value.size)
    if isinstance(value, Objects):
        return _query(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        return f"{value:.0f}" if 1e4 <= abs(float(value)) < 1e9 else f"{value:.4g}"
    if isinstance(value, GameObject):
        return value.path
    if isinstance(value, Quat):
        value = Color(value.x, value.y, value.z, value.w)
    if isinstance(value, Vec2 | Vec3 | Color):
        return f"({', '.join(f'{part:.3g}' for part in value)})"
    if isinstance(value, list | tuple) and depth:
        items = [_text(item, depth - 1) for item in value[:MAX_ITEMS]]
        if names := getattr(value, "_fields", ()):
            return ", ".join(f"{name}: {item}" for name, item in zip(names, items, strict=False))
        return f"[{', '.join(items + ['…'] * (len(value) > MAX_ITEMS))}]"
    if type(value).__repr__ is object.__repr__:
        return type(value).__name__
    return reprlib.repr(value)


def _query(objects: Objects) -> str:
    terms = {"tag": objects.tag, "without": objects.without, "effect": objects.effect}
    words = [f"{name} {text}" for name, text in terms.items() if text]
    if count := len(steps_of(objects)):
        words.append(f"{count} step{'s' * (count > 1)}")
    return ", ".join(words) or "all"
