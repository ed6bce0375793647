"""Makes a pack of a project. `runtime.packs` has the format, and plays it."""

from .packer import Packed, pack_project

__all__ = ["Packed", "pack_project"]
