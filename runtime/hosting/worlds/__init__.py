"""Worlds made of a host program's own objects, which meet the protocols in a few lines."""

from .flat import SpriteWorld, World2D
from .host_world import HostWorld, RayHit
from .solid import World3D

__all__ = ["HostWorld", "RayHit", "SpriteWorld", "World2D", "World3D"]
