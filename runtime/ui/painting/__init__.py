"""Turns trees of widgets into shapes for a `View`, and keeps them until they change."""

from .painter import Painter
from .shapes import Feed, Fit, Painting

__all__ = ["Feed", "Fit", "Painter", "Painting"]
