"""Loads a model file, and puts the file's name on whatever is wrong with it."""

import os
from pathlib import Path

import numpy as np

from .converted import converted
from .files import Fault, naming
from .formats import read_model
from .model import Model


def load_model(path: str | os.PathLike[str]) -> Model:
    """Reads a glTF 2.0 or OBJ file as a still model, or raises `AssetError`."""
    return _load(Path(path), with_images=True)


def load_geometry(path: Path) -> Model:
    """The same, with no texture maps. Decoding those takes most of the time."""
    return _load(path, with_images=False)


def _load(path: Path, with_images: bool) -> Model:
    if ready := converted(path, "model" if with_images else "geometry"):
        return ready
    with naming(path), np.errstate(all="ignore"):  # overflow is reported below, once
        model = read_model(path, with_images)
        places = [part.corners() for part in model.parts]
        places += [matrix for *_, matrix in (*model.cameras, *model.lights)]
        if not all(np.isfinite(each).all() for each in places):
            raise Fault("some of its positions or transforms are not finite numbers")
    return model
