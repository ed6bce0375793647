"""Makes a model's levels of detail, and measures them. See docs/detail.md."""

from .measuring import distance_between
from .simplifying import simplified

__all__ = ["distance_between", "simplified"]
