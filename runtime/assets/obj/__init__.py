"""Reads Wavefront OBJ models and their MTL materials."""

from .meshes import read_model

__all__ = ["read_model"]
