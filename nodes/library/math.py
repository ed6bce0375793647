"""Arithmetic, ranges, rounding, trigonometry and filters."""

import math
from typing import Annotated, Any, Generic, TypeVar

from .. import (
    Blendable,
    Context,
    Number,
    Range,
    Unit,
    clamp,
    fract,
    lerp,
    maximum,
    minimum,
    node,
    sign,
    smoothstep,
)

T = TypeVar("T")
Scalar = TypeVar("Scalar", int, float)
Degrees = Annotated[float, Unit("°")]
Radians = Annotated[float, Unit("rad")]
Ratio = Annotated[float, Range(-1, 1)]


@node("math.constant", inline=True)
def constant(value: T = 0.0) -> T:
    """One value with a name, to wire to several places."""
    return value


@node("math.add", inline=True)
def add(a: Number = 0, b: Number = 0) -> Number:
    """The sum of two numbers, vectors or colours."""
    return a + b


@node("math.subtract", inline=True)
def subtract(a: Number = 0, b: Number = 0) -> Number:
    """A minus b."""
    return a - b


@node("math.multiply", inline=True)
def multiply(a: Number = 1, b: Number = 1) -> Number:
    """A times b. Vectors and colours are multiplied component by component."""
    return a * b


@node("math.divide", inline=True)
def divide(a: Blendable = 0.0, b: Blendable = 1.0) -> Blendable:
    """A divided by b."""
    return a / b


@node("math.negate", inline=True)
def negate(value: Number = 0) -> Number:
    """The same size with the opposite sign."""
    return -value


@node("math.quotient", inline=True)
def quotient(a: Scalar = 0, b: Scalar = 1) -> Scalar:
    """How many whole times b fits in a, rounded down."""
    return a // b


@node("math.modulo", inline=True)
def modulo(a: Scalar = 0, b: Scalar = 1) -> Scalar:
    """What is left after dividing a by b. It has the sign of b, so -1 modulo 4 is 3."""
    return a % b


@node("math.power", inline=True)
def power(base: float = 1.0, exponent: float = 2.0) -> float:
    """The base raised to the exponent."""
    return math.pow(base, exponent)


@node("math.sqrt", inline=True)
def sqrt(value: Annotated[float, Range(0)] = 0.0) -> float:
    """The square root."""
    return math.sqrt(value)


@node("math.exp", inline=True)
def exp(value: float = 0.0) -> float:
    """The number e raised to the value."""
    return math.exp(value)


@node("math.log", inline=True)
def log(value: float = 1.0, base: float = math.e) -> float:
    """The power to which the base must be raised to give the value."""
    return math.log(value) / math.log(base)


@node("math.abs", inline=True)
def abs_(value: Scalar = 0) -> Scalar:
    """The size of a number, without its sign."""
    return abs(value)  # pyright: ignore[reportReturnType]


@node("math.sign", inline=True)
def sign_(value: float = 0.0) -> float:
    """-1 below zero, 1 above it, and 0 at zero."""
    return sign(value)


@node("math.min", inline=True)
def min_(a: Number = 0, b: Number = 0) -> Number:
    """The smaller of two numbers, or of each pair of components."""
    return minimum(a, b)


@node("math.max", inline=True)
def max_(a: Number = 0, b: Number = 0) -> Number:
    """The larger of two numbers, or of each pair of components."""
    return maximum(a, b)


@node("math.clamp", inline=True)
def clamp_(value: Number = 0, low: Number = 0, high: Number = 1) -> Number:
    """The value, held between two bounds."""
    return clamp(value, low, high)


@node("math.lerp", inline=True)
def lerp_(a: Blendable = 0.0, b: Blendable = 1.0, t: float = 0.5) -> Blendable:
    """A when t is 0, b when t is 1, and onward in a straight line."""
    return lerp(a, b, t)


@node("math.inverse_lerp", inline=True)
def inverse_lerp(a: float = 0.0, b: float = 1.0, value: float = 0.0) -> float:
    """How far the value is from a to b: 0 at a, 1 at b, and 0 if those are the same."""
    return (value - a) / (b - a) if a != b else 0.0


@node("math.remap", inline=True)
def remap(
    value: float = 0.0,
    from_low: float = 0.0,
    from_high: float = 1.0,
    to_low: Blendable = 0.0,
    to_high: Blendable = 1.0,
    clamped: Annotated[bool, "Whether the result stays inside the new range."] = True,
) -> Blendable:
    """Carries a value from one range to another. Either range may run backwards."""
    t = (value - from_low) / (from_high - from_low)
    return lerp(to_low, to_high, clamp(t, 0.0, 1.0) if clamped else t)


@node("math.smoothstep", inline=True)
def smoothstep_(value: float = 0.0, low: float = 0.0, high: float = 1.0) -> float:
    """0 up to low, 1 from high, and an S-curve between."""
    return smoothstep(low, high, value)


@node("math.wrap", inline=True)
def wrap(value: Scalar = 0, low: Scalar = 0, high: Scalar = 1) -> Scalar:
    """Starts again from low whenever the value reaches high."""
    return low + (value - low) % (high - low)


@node("math.ping_pong", inline=True)
def ping_pong(value: float = 0.0, high: float = 1.0) -> float:
    """Runs from 0 to high and back, again and again, as the value grows."""
    return high - abs(value % (2.0 * high) - high)


@node("math.floor", inline=True)
def floor(value: float = 0.0) -> int:
    """Rounds down."""
    return math.floor(value)


@node("math.ceil", inline=True)
def ceil(value: float = 0.0) -> int:
    """Rounds up."""
    return math.ceil(value)


@node("math.round", inline=True)
def round_(value: float = 0.0) -> int:
    """The nearest whole number. Halves go to the even one, as in expressions."""
    return round(value)


@node("math.truncate", inline=True)
def truncate(value: float = 0.0) -> int:
    """Rounds towards zero."""
    return int(value)


@node("math.fract", inline=True)
def fract_(value: float = 0.0) -> float:
    """What lies above the floor: 0.25 for 1.25, and 0.75 for -0.25."""
    return fract(value)


@node("math.snap", inline=True)
def snap(value: float = 0.0, step: Annotated[float, Range(0)] = 1.0) -> float:
    """The nearest multiple of the step. A step of 0 changes nothing."""
    return math.floor(value / step + 0.5) * step if step != 0.0 else value


@node("math.sin", inline=True)
def sin(angle: Radians = 0.0) -> float:
    """The sine of an angle in radians."""
    return math.sin(angle)


@node("math.cos", inline=True)
def cos(angle: Radians = 0.0) -> float:
    """The cosine of an angle in radians."""
    return math.cos(angle)


@node("math.tan", inline=True)
def tan(angle: Radians = 0.0) -> float:
    """The tangent of an angle in radians."""
    return math.tan(angle)


@node("math.asin", inline=True)
def asin(value: Ratio = 0.0) -> Radians:
    """The angle, in radians, that has this sine."""
    return math.asin(value)


@node("math.acos", inline=True)
def acos(value: Ratio = 0.0) -> Radians:
    """The angle, in radians, that has this cosine."""
    return math.acos(value)


@node("math.atan", inline=True)
def atan(value: float = 0.0) -> Radians:
    """The angle, in radians, that has this tangent."""
    return math.atan(value)


@node("math.atan2", inline=True)
def atan2(y: float = 0.0, x: float = 1.0) -> Radians:
    """The angle, in radians, from the x axis to a point."""
    return math.atan2(y, x)


@node("math.radians", inline=True)
def radians(angle: Degrees = 0.0) -> Radians:
    """Degrees as radians."""
    return math.radians(angle)


@node("math.degrees", inline=True)
def degrees(angle: Radians = 0.0) -> Degrees:
    """Radians as degrees."""
    return math.degrees(angle)


@node("math.angle_difference", inline=True)
def angle_difference(a: Degrees = 0.0, b: Degrees = 0.0) -> Degrees:
    """The shortest turn from heading a to heading b, from -180 up to 180 degrees."""
    return (b - a + 180.0) % 360.0 - 180.0


@node("math.move_towards", inline=True)
def move_towards(
    value: float = 0.0, target: float = 0.0, step: Annotated[float, Range(0)] = 1.0
) -> float:
    """Goes at most one step towards the target, and never past it."""
    return clamp(target, value - step, value + step)


# The filters go by the ticks that have passed, since a graph may read them many times in one tick,
# or not at all.


@node("math.smooth")
class Smooth(Generic[Blendable]):
    """A low-pass filter: a lag that takes the jitter out. It starts at the first value."""

    current: Blendable | None = None
    tick: int = 0

    def __call__(
        self,
        context: Context,
        value: Blendable = 0.0,
        half_life: Annotated[float, Range(0), Unit("s"), "Time to close half the gap."] = 0.1,
    ) -> Blendable:
        seconds, self.tick = (context.tick - self.tick) * context.dt, context.tick
        if self.current is not None and half_life > 0:
            value = lerp(value, self.current, 0.5 ** (seconds / half_life))
        self.current = value
        return value


@node("math.accumulate")
class Accumulate(Generic[Number]):
    """A running total, which grows by the value each time that it is read."""

    total: Number | None = None

    def __call__(
        self, value: Number = 1, reset: Annotated[bool, "Holds the total at 0."] = False
    ) -> Number:
        before: Any = value * 0 if self.total is None else self.total
        total: Any = value - value if reset else before + value
        self.total = total
        return total


@node("math.integrate")
class Integrate(Generic[Blendable]):
    """Adds up a rate from 0, over the ticks in which it is read: a speed becomes a distance."""

    total: Blendable | None = None
    tick: int = 0

    def __call__(
        self,
        context: Context,
        rate: Annotated[Blendable, Unit("/s")] = 1.0,
        reset: Annotated[bool, "Holds the total at 0."] = False,
    ) -> Blendable:
        seconds, self.tick = min(context.tick - self.tick, 1) * context.dt, context.tick
        total = rate * 0.0 if reset or self.total is None else self.total + rate * seconds
        self.total = total
        return total


@node("math.rate_of_change")
class RateOfChange(Generic[Blendable]):
    """How fast a value changes, by the second: it turns a position into a velocity."""

    last: Blendable | None = None
    rate: Blendable | None = None
    tick: int = 0

    def __call__(self, context: Context, value: Blendable = 0.0) -> Blendable:
        if self.last is None or self.rate is None:
            rate = value * 0.0
        elif context.tick == self.tick:
            return self.rate
        else:
            rate = (value - self.last) / ((context.tick - self.tick) * context.dt)
        self.last, self.rate, self.tick = value, rate, context.tick
        return rate
