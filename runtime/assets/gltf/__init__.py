"""Reads glTF 2.0 models, from `.gltf` and `.glb` files."""

from .container import files_named_by
from .scene import read_model

__all__ = ["files_named_by", "read_model"]
