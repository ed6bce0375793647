"""A tree of named objects for people, over arrays of components for speed."""

from .components import Camera, Light, Volume
from .fixtures import Fixture
from .looks import MaterialOverride
from .objects import GameObject
from .view import View, view_of
from .world import World

__all__ = [
    "Camera",
    "Fixture",
    "GameObject",
    "Light",
    "MaterialOverride",
    "View",
    "Volume",
    "World",
    "view_of",
]
