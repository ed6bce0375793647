"""Reads Wavefront OBJ models and their MTL materials."""

from .materials import files_named_by
from .meshes import read_model

__all__ = ["files_named_by", "read_model"]
