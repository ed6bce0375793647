"""Which point of a mesh each texel of its texture shows, and filling the texels that show none."""

from .padding import padded
from .rasterizing import Texels, rasterized

__all__ = ["Texels", "padded", "rasterized"]
