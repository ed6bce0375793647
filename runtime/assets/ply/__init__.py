"""Reads PLY meshes and point clouds, binary or text."""

from .header import files_named_by
from .meshes import read_model

__all__ = ["files_named_by", "read_model"]
