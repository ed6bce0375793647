"""Draws a terrain with fewer triangles the farther it is, by one of several algorithms."""

from .chunked import Chunked
from .geomipmap import Geomipmap
from .mesher import Mesher, Piece, Tolerance
from .roam import Roam
from .step import with_mesher

__all__ = ["Chunked", "Geomipmap", "Mesher", "Piece", "Roam", "Tolerance", "with_mesher"]
