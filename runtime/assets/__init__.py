"""Reads model files into plain arrays. Nothing here touches OpenGL."""

from .files import AssetError
from .formats import MODEL_SUFFIXES
from .images import load_image
from .loading import load_model
from .lookup_tables import LOOKUP_SUFFIXES, load_lookup_table
from .model import Material, Mesh, Model, Part, TextureMap

__all__ = [
    "LOOKUP_SUFFIXES",
    "MODEL_SUFFIXES",
    "AssetError",
    "Material",
    "Mesh",
    "Model",
    "Part",
    "TextureMap",
    "load_image",
    "load_lookup_table",
    "load_model",
]
