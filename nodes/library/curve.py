"""Easing, keyed curves and splines."""

import math
from collections.abc import Callable
from typing import Annotated, Literal

from .. import Blendable, CurveKey, Range, clamp, lerp, node
from . import _curve_glsl

Shape = Literal[
    "linear",
    "sine",
    "quadratic",
    "cubic",
    "quartic",
    "quintic",
    "exponential",
    "circular",
    "back",
    "elastic",
    "bounce",
]
Ends = Literal["in", "out", "in_out"]
Progress = Annotated[float, Range(0, 1)]

_OVERSHOOT = 1.70158  # makes `back` go a tenth too far


RAMP = [CurveKey(0.0, 0.0), CurveKey(1.0, 1.0)]


def _bounce(t: float) -> float:
    """A fall and three bounces, each a quarter as high as the last, played backwards."""
    time = (1 - t) * 2.75
    peaks = ((0.0, 1.0), (1.5, 1 / 4), (2.25, 1 / 16), (2.625, 1 / 64))
    return max(height - (time - peak) ** 2 for peak, height in peaks)


_EASE_IN: dict[Shape, Callable[[float], float]] = {
    "linear": lambda t: t,
    "sine": lambda t: 1 - math.cos(t * math.pi / 2),
    "quadratic": lambda t: t**2,
    "cubic": lambda t: t**3,
    "quartic": lambda t: t**4,
    "quintic": lambda t: t**5,
    "exponential": lambda t: (1024**t - 1) / 1023,
    "circular": lambda t: 1 - math.sqrt(1 - t * t),
    "back": lambda t: t * t * (t + _OVERSHOOT * (t - 1)),
    "elastic": lambda t: (1024**t - 1) / 1023 * math.cos((1 - t) * math.tau / 0.3),
    "bounce": _bounce,
}


@node("curve.ease", glsl=_curve_glsl.EASE)
def ease(
    t: Progress = 0.0,
    shape: Shape = "cubic",
    ends: Annotated[Ends, "Which ends are eased: the start (in), the finish, or both."] = "in_out",
) -> float:
    """Reshapes progress from 0 to 1, so that a motion starts or finishes gently."""
    if t <= 0 or t >= 1:
        return float(t >= 1)
    ease_in = _EASE_IN[shape]
    if ends == "in":
        return ease_in(t)
    if ends == "out":
        return 1 - ease_in(1 - t)
    return ease_in(2 * t) / 2 if t < 0.5 else 1 - ease_in(2 - 2 * t) / 2


@node("curve.keyed", glsl=_curve_glsl.KEYED)
def keyed(at: float = 0.0, keys: list[CurveKey] = RAMP) -> float:
    """The value at a place along a curve through keys. It is level beyond the first and last."""
    if not keys:
        raise ValueError("a keyed curve needs at least one key")
    before, *later = sorted(keys, key=lambda key: key.at)
    for after in later:
        if before.at <= at < after.at and before.interpolation != "step":
            t = (at - before.at) / (after.at - before.at)
            smooth = before.interpolation == "smooth"
            return lerp(before.value, after.value, t * t * (3 - 2 * t) if smooth else t)
        if after.at <= at:
            before = after
    return before.value


@node("curve.bezier", inline=True)
def bezier(
    start: Blendable = 0.0,
    start_handle: Blendable = 0.0,
    end_handle: Blendable = 1.0,
    end: Blendable = 1.0,
    t: Progress = 0.5,
) -> Blendable:
    """A point on a cubic Bézier curve, which runs from start to end and leans to its handles."""
    return (
        start * (1.0 - t) ** 3
        + start_handle * (3.0 * t * (1.0 - t) ** 2)
        + end_handle * (3.0 * t * t * (1.0 - t))
        + end * t**3
    )


@node("curve.catmull_rom", glsl=_curve_glsl.CATMULL_ROM)
def catmull_rom(
    points: list[Blendable],
    t: Annotated[float, "0 at the first point, and 1 at the end."] = 0.5,
    closed: Annotated[bool, "Whether it loops back to the first point."] = False,
) -> Blendable:
    """A point on a smooth path that passes through every one of the points."""
    if not points:
        raise ValueError("a path needs at least one point")
    count = len(points)
    along = t % 1.0 * count if closed else clamp(t, 0.0, 1.0) * (count - 1)
    first = math.floor(along)
    a, b, c, d = (
        points[index % count if closed else clamp(index, 0, count - 1)]
        for index in range(first - 1, first + 3)
    )
    return bezier(b, b + (c - a) / 6.0, c - (d - b) / 6.0, c, along - first)
