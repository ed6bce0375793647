"""What each graph is doing: gathered from the trace in the child, and shown by the studio."""

import contextlib
import numbers
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...runtime import Color, Game, GameObject, Quat, Vec2, Vec3, trace

MAX_TEXT = 48
MAX_ITEMS = 4


@dataclass(frozen=True)
class Live:
    """One graph file, at one frame.

    Of several instances, `active` has the states of all, and a value is that of the last to run.
    """

    tick: int
    active: frozenset[str]
    values: Mapping[str, str]
    numbers: Mapping[str, float]


class Watcher:
    """Keeps each node's last value. Only the last of a frame is turned into text."""

    def __init__(self) -> None:
        self._fresh: dict[tuple[str, str], object] = {}
        self._values: dict[str, dict[str, str]] = {}
        self._numbers: dict[str, dict[str, float]] = {}

    def note(self, record: trace.Record) -> None:
        """A listener for `trace.listen`."""
        if record.kind == "value":
            self._fresh[record.source, record.node] = record.value

    def report(self, game: Game) -> dict[str, dict[str, Any]]:
        """The `active`, `values` and `numbers` of each graph file, as data for JSON."""
        for (source, node), result in self._fresh.items():
            value = _only_output(result)
            self._values.setdefault(source, {})[node] = short_text(value)
            plotted = self._numbers.setdefault(source, {})
            plotted.pop(node, None)
            if isinstance(value, numbers.Real) and not isinstance(value, bool):
                with contextlib.suppress(OverflowError):
                    plotted[node] = float(value)
        self._fresh.clear()
        active: dict[str, set[str]] = {}
        for chart in game.graphs.values():
            active.setdefault(chart.SOURCE, set()).update(chart._active)
        return {
            source: {
                "active": list(active.get(source, ())),
                "values": self._values.get(source, {}),
                "numbers": self._numbers.get(source, {}),
            }
            for source in active.keys() | self._values.keys()
        }


def short_text(value: object) -> str:
    """A value in one short line."""
    try:
        text = " ".join(_text(value, depth=2)[: 4 * MAX_TEXT].split())
    except Exception:  # noqa: BLE001
        text = type(value).__name__  # a user's `__repr__` is no reason to stop the game
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1]}…"


def _only_output(value: Any) -> object:
    return (
        value[0] if isinstance(value, tuple) and len(getattr(value, "_fields", ())) == 1 else value
    )


def _text(value: Any, depth: int) -> str:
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
