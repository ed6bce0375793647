"""The value types that graphs share, and the primitives that expressions are built from.

Values are never changed in place: write `a = a + b`, since PyGLM's `a += b` alters `a` itself.
"""

import copy
import dataclasses
import math
from typing import Any, TypeVar, cast

from pyglm import glm

Vec2 = glm.vec2
Vec3 = glm.vec3
Quat = glm.quat
Color = glm.vec4  # linear red, green, blue and alpha

Number = TypeVar("Number", int, float, Vec2, Vec3, Color)
Blendable = TypeVar("Blendable", float, Vec2, Vec3, Color)
Value = TypeVar("Value")

# Functions of expressions: those that are `math`'s own, and those that take a vector apart.
_NAMES = "sin cos tan asin acos atan atan2 sqrt exp log pow radians degrees floor ceil"
OF_MATH = tuple(_NAMES.split())
ON_EACH_COMPONENT = frozenset({*OF_MATH, "round", "sign", "fract", "smoothstep", "lerp"})
Vector = TypeVar("Vector", Vec2, Vec3)

_glm: Any = glm  # its stubs can't follow a constrained type variable

# PyGLM 2.8 leaks an object in each `__copy__` and `__deepcopy__`, so neither is called. Only this
# private table comes before `__deepcopy__`, also for a vector inside a user's object. The copies
# are the same, and a Python that lacks the table only leaks again, which a test would show.
getattr(copy, "_deepcopy_dispatch", {}).update(
    dict.fromkeys((Vec2, Vec3, Quat, Color), lambda vector, _: type(vector)(vector))
)


def triple(vector: Vec3 | Color) -> tuple[float, float, float]:
    """In place of `to_tuple`, in which PyGLM 2.8 leaks each number."""
    return vector.x, vector.y, vector.z


def minimum(a: Number, b: Number) -> Number:
    """The smaller of two numbers, or of each pair of components."""
    smaller: Any = min if isinstance(a, int | float) else glm.min
    return smaller(a, b)


def maximum(a: Number, b: Number) -> Number:
    """The larger of two numbers, or of each pair of components."""
    larger: Any = max if isinstance(a, int | float) else glm.max
    return larger(a, b)


def clamp(value: Number, low: Number, high: Number) -> Number:
    """The value, held between two bounds."""
    return minimum(maximum(value, low), high)


def lerp(a: Blendable, b: Blendable, t: float) -> Blendable:
    """`a` at 0 and `b` at 1, and onward in a straight line."""
    return a * (1.0 - t) + b * t


def smoothstep(low: float, high: float, value: float) -> float:
    """0 up to `low`, 1 from `high`, and an S-curve between."""
    t = min(max((value - low) / (high - low), 0.0), 1.0)
    return t * t * (3.0 - 2.0 * t)


def sign(value: float) -> float:
    """-1, 0 or 1."""
    return float((value > 0) - (value < 0))


def fract(value: float) -> float:
    """What lies above the floor: 0.75 for -0.25."""
    return value - math.floor(value)


def length(vector: Vector) -> float:
    """How long a vector is."""
    return _glm.length(vector)


def distance(a: Vector, b: Vector) -> float:
    """How far apart two points are."""
    return _glm.distance(a, b)


def dot(a: Vector, b: Vector) -> float:
    """The dot product."""
    return _glm.dot(a, b)


def cross(a: Vec3, b: Vec3) -> Vec3:
    """The right-handed cross product."""
    return glm.cross(a, b)


def normalize(vector: Vector) -> Vector:
    """The same direction at length 1. Zero stays zero."""
    size = _glm.length(vector)
    return vector / size if size else vector


def divided(a: Any, b: Any) -> Any:
    """`a / b` for vectors, which raises as numbers do. PyGLM would give infinity."""
    if b == 0 if isinstance(b, int | float) else 0 in b:
        raise ZeroDivisionError("vector division by zero")
    return a / b


def copied(value: Value) -> Value:
    """A value that shares no vector, list or dataclass with the first, for `+=` to alter."""
    held: Any = value
    if isinstance(held, Vec2 | Vec3 | Color | Quat):
        held = cast(Any, type(held))(held)
    elif isinstance(held, list):
        held = [copied(item) for item in held]
    elif dataclasses.is_dataclass(held):
        held = copy.copy(held)
        for each in dataclasses.fields(held):
            object.__setattr__(held, each.name, copied(getattr(held, each.name)))
    return cast(Value, held)


def from_euler(degrees: Vec3) -> Quat:
    """Rolls about Z, then pitches about X, then turns about Y."""
    x, y, z = map(math.radians, degrees)
    about = _glm.angleAxis
    return about(y, Vec3(0, 1, 0)) * about(x, Vec3(1, 0, 0)) * about(z, Vec3(0, 0, 1))


def facing(direction: Vec3) -> Quat:
    """The upright rotation that turns +Z, the front of a model, to a direction."""
    level = math.hypot(direction.x, direction.z)
    yaw = math.atan2(direction.x, direction.z) if level else 0.0
    pitch = -math.atan2(direction.y, level)
    return from_euler(Vec3(math.degrees(pitch), math.degrees(yaw), 0))


def srgb_to_linear(channel: float) -> float:
    """Decodes one channel, by IEC 61966-2-1."""
    return channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4


def linear_to_srgb(channel: float) -> float:
    """Encodes one channel, by IEC 61966-2-1."""
    return channel * 12.92 if channel <= 0.0031308 else 1.055 * channel ** (1 / 2.4) - 0.055


def shortest_float32(component: float) -> float:
    """The number with the fewest digits that a vector would store as this component."""
    # Six digits always come back from a normal float32, so any shorter form is found there too.
    fewest = 6 if abs(component) > 1e-37 else 1
    candidates = (float(f"{component:.{digits}g}") for digits in range(fewest, 10))
    return next((each for each in candidates if Vec2(each).x == component), component)
