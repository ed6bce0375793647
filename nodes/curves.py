"""The points of curves and gradients. The inspector draws a list of either, for dragging."""

from dataclasses import dataclass
from typing import Literal

from ..runtime.maths import Color


@dataclass(frozen=True)
class CurveKey:
    """One point of a keyed curve, and how the curve goes on to the next."""

    at: float
    value: float
    interpolation: Literal["linear", "smooth", "step"] = "linear"


@dataclass(frozen=True)
class GradientStop:
    """One colour of a gradient, and where it lies."""

    at: float
    color: Color
