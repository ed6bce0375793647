"""The API for writing node types. The built-in library, in `library`, uses the same one."""

from ..runtime.context import Context
from ..runtime.maths import (
    Blendable,
    Color,
    Number,
    Quat,
    Vec2,
    Vec3,
    Vector,
    clamp,
    cross,
    distance,
    dot,
    fract,
    length,
    lerp,
    maximum,
    minimum,
    normalize,
    sign,
    smoothstep,
)
from ..runtime.physics.graph_nodes import Body, Probe
from .background_jobs import background
from .curves import CurveKey, GradientStop
from .decorators import action, glsl_node, node
from .ports import Asset, Gizmo, Glsl, InPlace, Ports, Range, Refers, Setting, Unit, Unwired
from .shaders import GlslBody, Sampler

__all__ = [
    "Asset",
    "Blendable",
    "Body",
    "Color",
    "Context",
    "CurveKey",
    "Gizmo",
    "Glsl",
    "GlslBody",
    "GradientStop",
    "InPlace",
    "Number",
    "Ports",
    "Probe",
    "Quat",
    "Range",
    "Refers",
    "Sampler",
    "Setting",
    "Unit",
    "Unwired",
    "Vec2",
    "Vec3",
    "Vector",
    "action",
    "background",
    "clamp",
    "cross",
    "distance",
    "dot",
    "fract",
    "glsl_node",
    "length",
    "lerp",
    "maximum",
    "minimum",
    "node",
    "normalize",
    "sign",
    "smoothstep",
]
