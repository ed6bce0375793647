"""Reads model files into plain arrays. Nothing here touches OpenGL."""

from .files import AssetError
from .formats import MODEL_SUFFIXES
from .images import load_image
from .loading import load_model
from .model import Material, Mesh, Model, Part, TextureMap

__all__ = [
    "MODEL_SUFFIXES",
    "AssetError",
    "Material",
    "Mesh",
    "Model",
    "Part",
    "TextureMap",
    "load_image",
    "load_model",
]
