"""What any generated kernel may call. All of it is in the subset that numba compiles."""

import ctypes
import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..actor import NEVER
from ..clock import _SLACK
from .kernels import native
from .rows import Row, Rows

T = TypeVar("T")
Helper = TypeVar("Helper", bound=Callable[..., Any])

CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
# SplitMix64, as `Context.random` has it: the step, and then each shift with its multiplier.
GAMMA = 0x9E3779B97F4A7C15
ROUNDS = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)


class CrowdState(Row):
    """What all of a crowd's agents share."""

    tick: int
    rate: int
    index: int  # of the agent whose turn it is
    python: int  # the address of a `CALLBACK`
    # For a debug build: see `noting`.
    followed: Rows[bool]  # by agent
    is_followed: bool
    reached: Rows[bool]  # by site
    noted: Rows[float]
    noted_count: int


class Dice(Row):
    """One node's random numbers."""

    stream: int
    draws: int


class PythonFailed(Exception):
    """Ends a kernel, when a node that it ran in Python has raised."""


def pure(function: Helper) -> Helper:
    """Marks a helper that takes a row, and changes nothing."""
    vars(function)["is_pure"] = True
    return function


@native
@pure
def present(value: T | None) -> T:
    """A value that mustn't be None."""
    if value is None:
        raise TypeError("expected a value, and got None")
    return value


@pure
def provided(is_found: bool, value: T) -> T:
    """The last choice of a search that must find something."""
    if not is_found:
        raise LookupError("nothing was found")
    return value


@native
def one_of(value: int, *options: int) -> bool:
    """`value in options`, which numba would compile anew for each set of constants."""
    return value in options


@native
def mixed(stream: int, count: int) -> int:
    """The 53 bits of a stream's nth number."""
    bits = stream + count * GAMMA
    for shift, factor in ROUNDS:
        bits %= 2**64
        bits = (bits ^ bits >> shift) * factor
    return bits >> 11


@native
def call_address(address: int, number: int) -> int:
    """Calls a `CALLBACK`."""
    return CALLBACK(address)(number)


def draw(dice: Dice) -> float:
    """The next number from 0 up to 1."""
    dice.draws += 1
    return mixed(dice.stream, dice.draws - 1) / 9007199254740992.0


@pure
def ticks(crowd: CrowdState, seconds: float) -> int:
    """How many ticks it takes for at least this long to pass."""
    exact = seconds * crowd.rate - _SLACK
    return NEVER if not exact < NEVER else math.ceil(exact) if exact > 0 else 0


def in_python(crowd: CrowdState, number: int) -> None:
    """Has Python run one of the nodes that the kernel can't, for the agent whose turn it is."""
    if call_address(crowd.python, number):
        raise PythonFailed


def remainder(value: float, period: float) -> float:
    """`math.remainder`."""
    return value - period * float(np.rint(value / period))


def rounded(value: float, digits: int) -> float:
    """`round(value, digits)`. numba's takes 0.15 for a tie, though that float is a little less."""
    scale = 10.0 ** min(abs(digits), 300)
    scaled = value * scale if digits >= 0 else value / scale
    if not abs(scaled) < 2.0**52:
        return value
    whole = float(np.rint(scaled))
    if abs(scaled - whole) == 0.5:
        if digits >= 0:
            excess = _product_error(value, scale)
        else:
            excess = value - scaled * scale - _product_error(scaled, scale)
        if excess != 0:
            whole = scaled + math.copysign(0.5, excess)
    return whole / scale if digits >= 0 else whole * scale


def _product_error(first: float, second: float) -> float:
    """What a float's product leaves out, by Dekker's method of halves."""
    splitter = 2.0**27 + 1
    a, b = (splitter * first), (splitter * second)
    a, b = a - (a - first), b - (b - second)
    a_low, b_low = first - a, second - b
    return a * b - first * second + a * b_low + a_low * b + a_low * b_low


def hypot(x: float, y: float) -> float:
    """`math.hypot`, for numbers whose squares a float holds."""
    return math.sqrt(x * x + y * y)


def cbrt(value: float) -> float:
    """`math.cbrt`."""
    return float(np.cbrt(value))
