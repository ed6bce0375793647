"""Rays through a stage, and the light that they find.

Arrays are float32, with a row for each ray. Light at a point is irradiance over pi, as in the
renderer: a matt surface there shows its albedo times that, plus its emission.
"""

from .lighting import Lighting
from .sampling import cosine_directions, dot, sphere_directions, unit
from .surfaces import Surface
from .tracer import Tracer
from .triangles import Hits, Piece

__all__ = [
    "Hits",
    "Lighting",
    "Piece",
    "Surface",
    "Tracer",
    "cosine_directions",
    "dot",
    "sphere_directions",
    "unit",
]
