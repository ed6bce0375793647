"""Reads still glTF 2.0 models, from `.gltf` and `.glb` files."""

from .scene import read_model

__all__ = ["read_model"]
