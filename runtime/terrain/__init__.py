"""Terrain: heights and layers of texture, which are drawn, collided with and walked on."""

from .grids import Grid
from .lands import Land, ground_heights, lands_of
from .layers import Layer
from .recipes import Heights
from .terrain import Terrain

__all__ = ["Grid", "Heights", "Land", "Layer", "Terrain", "ground_heights", "lands_of"]
