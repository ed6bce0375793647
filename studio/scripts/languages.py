"""The kinds of text that the script editor knows."""

from pathlib import Path
from typing import NamedTuple


class Language(NamedTuple):
    """`name` is that of its lexer in pygments."""

    name: str
    comment: str
    openers: str  # a line that ends with one of these is followed by a deeper one


PYTHON = Language("python", "#", ":([{")
GLSL = Language("glsl", "//", "({")
TOML = Language("toml", "#", "[{")
_BY_SUFFIX = {".py": PYTHON, ".glsl": GLSL, ".frag": GLSL, ".vert": GLSL, ".toml": TOML}


def is_script(path: Path) -> bool:
    """Whether it is in one of the languages. A graph file is."""
    return path.suffix.lower() in _BY_SUFFIX


def language_of(path: Path) -> Language:
    """Any other file is plain text."""
    return _BY_SUFFIX.get(path.suffix.lower(), Language("text", "#", ""))
