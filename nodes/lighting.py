"""The API for passes that light surfaces, as the built-in ones do."""

from .library.render.baked_reflections import baked_reflection
from .library.render.environment import Environment
from .library.render.gbuffers import gbuffer_lighting, record_surfaces
from .library.render.hooks import LightingHook, hook_all
from .library.render.light_in_air import light_in_air
from .library.render.lighting import lighting
from .library.render.shadows import PointShadow, SpotShadow, SunShadow

__all__ = [
    "Environment",
    "LightingHook",
    "PointShadow",
    "SpotShadow",
    "SunShadow",
    "baked_reflection",
    "gbuffer_lighting",
    "hook_all",
    "light_in_air",
    "lighting",
    "record_surfaces",
]
