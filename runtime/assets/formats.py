"""Chooses the reader for a model file, and says what to do with a file that has none."""

import importlib
from pathlib import Path
from types import ModuleType

from .files import Fault
from .model import Model

# Each has `read_model` and `files_named_by`, and is imported on first use.
_READERS = {".glb": "gltf", ".gltf": "gltf", ".obj": "obj", ".ply": "ply", ".stl": "stl"}
MODEL_SUFFIXES = tuple(_READERS)
_WITH_NAMES = ".glb", ".gltf", ".obj"  # for their objects, which may mark levels of detail
# The colours that a reader takes for sRGB, as the tools that write its format do, and makes linear.
SRGB_COLORS: dict[str, frozenset[str]] = dict.fromkeys(
    (".obj", ".ply", ".stl"), frozenset({"vertex"})
)

_BLENDER = "File > Export > glTF 2.0"
_EXPORT = "Export it as glTF (.glb)"
_CONVERT = f"{_EXPORT} from the tool that made it, or import it into Blender and use {_BLENDER}"
_CAD = "Export it from your CAD program as glTF (.glb), OBJ or STL"
_ADVICE = {
    ".blend": ("Blender", f"Open it in Blender, and use {_BLENDER} to write a .glb"),
    ".fbx": ("FBX", _CONVERT),
    ".dae": ("Collada", _CONVERT),
    ".3ds": ("3DS", _CONVERT),
    ".abc": ("Alembic", _CONVERT),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), ("USD", _CONVERT)),
    ".max": ("3ds Max", f"{_EXPORT} or OBJ from 3ds Max"),
    **dict.fromkeys((".ma", ".mb"), ("Maya", f"{_EXPORT} or OBJ from Maya")),
    ".c4d": ("Cinema 4D", f"{_EXPORT} or OBJ from Cinema 4D"),
    ".skp": ("SketchUp", f"{_EXPORT} or OBJ from SketchUp"),
    **dict.fromkeys((".step", ".stp"), ("STEP", _CAD)),
    **dict.fromkeys((".iges", ".igs"), ("IGES", _CAD)),
    ".3mf": ("3MF", _CAD),
}


def advice_for(suffix: str) -> str | None:
    """How to turn a kind of model that isn't read, such as ".fbx", into one that is."""
    if found := _ADVICE.get(suffix.lower()):
        return "Wirework doesn't read {} files. {}".format(*found)
    return None


def read_model(path: Path, with_images: bool, named_levels: bool = True) -> Model:
    """A model as its file has it. Raises `Fault`."""
    if reader := _reader(path):
        if path.suffix.lower() in _WITH_NAMES:
            return reader.read_model(path, with_images, named_levels)
        return reader.read_model(path, with_images)
    raise Fault(
        advice_for(path.suffix) or f"a model's name must end in {', '.join(MODEL_SUFFIXES)}"
    )


def files_named_by(path: Path) -> list[str]:
    """The buffers, material libraries and images that a model names, whether they exist or not.

    Each is a name to give `read_beside` with the model. A file that can't be read names none.
    """
    reader = _reader(path)
    try:
        return list(dict.fromkeys(reader.files_named_by(path))) if reader else []
    except Fault:
        return []


def _reader(path: Path) -> ModuleType | None:
    name = _READERS.get(path.suffix.lower())
    return importlib.import_module(f".{name}", __package__) if name else None
