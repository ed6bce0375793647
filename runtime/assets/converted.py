"""Lets a folder's assets come ready from a pack. Each reader asks here before it opens a file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

# What a file is read as. `geometry` is a model with no images, and `map` is a path map.
# `media` is the file as it is, opened for reading.
Form = Literal["model", "geometry", "image", "sky", "map", "heights", "relief", "media"]

# By folder, what gives the asset at a path from there, or None if the file itself is there.
SUPPLIERS: dict[Path, Callable[[str, Form], Any]] = {}


def is_in_pack(path: Path) -> bool:
    """Whether a pack answers for a path, so that the disk says nothing about it."""
    return any(Path(os.path.abspath(path)).is_relative_to(each) for each in list(SUPPLIERS))


def converted(path: Path, form: Form) -> Any:
    """The asset, or None if its file is to be read. Raises `AssetError` if a pack lacks it."""
    for folder, supply in list(SUPPLIERS.items()):
        if (whole := Path(os.path.abspath(path))).is_relative_to(folder):
            return supply(whole.relative_to(folder).as_posix(), form)
    return None
