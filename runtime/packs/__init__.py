"""Packs: a whole game in one file, which plays with no compiler. See docs/shipping.md."""

from .archive import PackError
from .pack import Pack, open_pack

__all__ = ["Pack", "PackError", "open_pack"]
