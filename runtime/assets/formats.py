"""Chooses the reader for a model file."""

from pathlib import Path

from .files import Fault
from .model import Model

MODEL_SUFFIXES = (".glb", ".gltf", ".obj")


def read_model(path: Path, with_images: bool) -> Model:
    """A model as its file has it. Raises `Fault`."""
    suffix = path.suffix.lower()
    if suffix not in MODEL_SUFFIXES:
        raise Fault(f"a model's name must end in {', '.join(MODEL_SUFFIXES)}")
    if suffix == ".obj":
        from .obj import read_model as read
    else:
        from .gltf import read_model as read
    return read(path, with_images)
