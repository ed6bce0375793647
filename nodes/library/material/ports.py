"""Ports that the material nodes share. Left alone, each stands for the surface's own value."""

from typing import Annotated, NamedTuple

from ... import Color, Range, Unit, Unwired, Vec2, Vec3
from ...shaders import TextureFile

UV = Annotated[Vec2, Unwired("ww_uv0"), "Left alone, the mesh's first set."]
Position = Annotated[Vec3, Unwired("ww_position"), "Left alone, the point in the world."]
LocalPosition = Annotated[Vec3, Unwired("ww_local_position"), "Left alone, the point in the mesh."]
Normal = Annotated[Vec3, Unwired("ww_normal"), "Left alone, the mesh's normal in the world."]
Time = Annotated[float, Unwired("ww_time"), Unit("s"), "Left alone, the game's."]
Share = Annotated[float, Range(0, 1)]
Metres = Annotated[float, Range(0), Unit("m")]

ZERO_2D, ONE_2D = Vec2(0, 0), Vec2(1, 1)
WHITE_IMAGE = TextureFile()
HEIGHT_IMAGE = TextureFile(content="data")
NORMAL_IMAGE = TextureFile(content="data", blank="normal")


class Texel(NamedTuple):
    color: Color
    r: float
    g: float
    b: float
    a: float


CHANNELS = "r = color.r; g = color.g; b = color.b; a = color.a;"
