"""Reads one key of a track."""

import typing
from typing import Any

from ....graphs.diagnostics import listing, suggestion
from ....nodes.port_types import COLOR
from ....runtime.clips.curves import Interpolation, Key, numbers
from ...dataflow.events import name_fault
from ...expressions.folding import value_of
from ...expressions.literals import literal
from ...report import Problem
from .channels import FILES, Channel

MAX_SECONDS = 1e6
_LARGEST = 1e12  # far enough below a float32's limit for any slope and span
_WAYS = typing.get_args(Interpolation)
_CURVED = frozenset({"at", "value", "interpolation", "slope_in", "slope_out"})
_HELD, _FADED = frozenset({"at", "value"}), frozenset({"at", "value", "fade"})
_HABITS = {"time": "at", "t": "at", "frame": "at", "in": "slope_in", "out": "slope_out"}
_TEXTS = {"camera": "a camera's path", "model": "a model's path", "event": "an event's name"}
_TEXTS |= {"image": "an image's path"}


def read_key(written: Any, channel: Channel) -> Key:
    """Raises `Problem`."""
    if not isinstance(written, dict):
        raise Problem("a key is a table, such as { at = 0.5, value = 1 }.")
    known = _CURVED if channel.components else _FADED if channel.sort in FILES else _HELD
    if not written.keys() <= known:
        name = min(written.keys() - known)
        meant = _HABITS.get(name, "value" if name == channel.sort else name)
        advice = suggestion(meant, known, f"It may have {listing(sorted(known))}.")
        raise Problem(f"a key of {channel.type} has no {name[:80]!r}.{advice}")
    if "at" not in written or "value" not in written:
        raise Problem("it needs both `at`, its time in seconds, and `value`.")
    at, value = seconds(written["at"], "at"), _value(written["value"], channel)
    if len(written) == 2:
        return Key(at, value)
    if (way := written.get("interpolation")) is not None and way not in _WAYS:
        raise Problem(f"`interpolation` is one of {listing(_WAYS)}, and not {_shown(way)}.")
    slopes = (_slope(written.get(name), name, value) for name in ("slope_in", "slope_out"))
    fade = seconds(written["fade"], "fade") if "fade" in written else None
    return Key(at, value, way, *slopes, fade=fade)


def seconds(written: Any, name: str) -> float:
    """A time. Raises `Problem`."""
    if type(written) not in (int, float) or not 0 <= written <= MAX_SECONDS:
        raise Problem(
            f"`{name}` is a number of seconds from 0 to {MAX_SECONDS:,.0f}, "
            f"and not {_shown(written)}."
        )
    return float(written)


def _value(written: Any, channel: Channel) -> Any:
    sort = channel.sort
    if sort == "bool":
        if type(written) is not bool:
            raise Problem(f"its value is true or false, and not {_shown(written)}.")
        return written
    if sort in _TEXTS:
        if not isinstance(written, str) or not (written.strip() or sort in FILES):
            raise Problem(f"its value is {_TEXTS[sort]} in quotes, and not {_shown(written)}.")
        if sort == "event" and (fault := name_fault(written)):
            raise Problem(fault)
        return written
    if isinstance(written, str) and sort in ("color", "numbers"):
        written = [float(f"{each:.6g}") for each in value_of(literal(written, COLOR))]
    parts, width = _numbers(written), len(channel.components)
    if sort == "color" and len(parts) in (3, 4):
        parts = (*parts, 1.0)[:width]
    elif channel.type == "track.scale" and len(parts) == 1:
        parts *= 3
    if not (0 < len(parts) <= width if sort == "numbers" else len(parts) == width):
        wanted = {"vector": "[x, y, z]", "color": '"#rrggbb" or linear [r, g, b]'}
        wanted |= {"number": "a number", "numbers": "a number, a list of up to 4, or a colour"}
        raise Problem(f"its value is {wanted[sort]}, and not {_shown(written)}.")
    if min(parts) < channel.low or max(parts) > channel.high:
        low, high = channel.low, channel.high
        bounds = f"{low:g} or more" if high > _LARGEST else f"from {low:g} to {high:g}"
        raise Problem(f"{_shown(written)} is out of range. It must be {bounds}.")
    return parts[0] if len(parts) == 1 else parts


def _slope(written: Any, name: str, value: Any) -> Any:
    if written is None:
        return None
    parts, width = _numbers(written), len(numbers(value))
    if len(parts) not in (1, width):
        wanted = f"a number, or a list of {width}" if width > 1 else "a number"
        raise Problem(f"`{name}` is {wanted}, and not {_shown(written)}.")
    return parts[0] if width == 1 else parts * (width // len(parts))


def _numbers(written: Any) -> tuple[float, ...]:
    """It is empty unless all are numbers."""
    parts = written if isinstance(written, list) else (written,)
    for each in parts:
        if type(each) is not float and type(each) is not int:
            return ()
        if not -_LARGEST <= each <= _LARGEST:
            raise Problem(f"its numbers must be within ±{_LARGEST:g}, and one is {_shown(each)}.")
    return tuple(map(float, parts))


def _shown(written: Any) -> str:
    return str(written).lower() if type(written) is bool else repr(written)[:60]
