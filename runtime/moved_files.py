"""Follows the files and folders that the `renamed` list of `wirework.toml` says have moved."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any


def followed(text: str, old: str, new: str) -> str:
    """For a file's path. That of an object can start as a folder's does, but has no suffix."""
    is_file = "." in text.rpartition("/")[2] and not text.rpartition(".")[2].isdigit()
    is_moved = is_file and (text == old or text.startswith(f"{old}/"))
    return new + text[len(old) :] if is_moved else text


def present(value: Any, folder: Path, renamed: Sequence[Mapping[str, str]]) -> Any:
    """A value of a trace, which doesn't say which moves it has seen. So the disk decides."""
    if isinstance(value, dict):
        return {key: present(each, folder, renamed) for key, each in value.items()}
    if isinstance(value, list):
        return [present(each, folder, renamed) for each in value]
    if not isinstance(path := value, str):
        return value
    for entry in renamed:
        path = followed(path, entry["file"], entry["to"]) if "file" in entry else path
    has_moved = (
        path != value and os.path.exists(folder / path) and not os.path.exists(folder / value)
    )
    return path if has_moved else value
