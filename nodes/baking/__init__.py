"""The API for writing the nodes of `bake` graphs, and the built-in ones' algorithms.

See docs/baking.md.
"""

from ...runtime.assets.model import Model
from ..ports import Result
from .marking import bake_node
from .values import Image
from .work import BakeError, Cancelled, Chunk, Work

__all__ = ["BakeError", "Cancelled", "Chunk", "Image", "Model", "Result", "Work", "bake_node"]
