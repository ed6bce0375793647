"""Keyed clips: their curves, what their tracks do to a world, and playing them."""

from .clip import KeyedClip
from .curves import Key

__all__ = ["Key", "KeyedClip"]
