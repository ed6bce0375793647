"""Lines that have a file's name, in Python, expressions and data that Wirework doesn't read."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..places import PROJECT_FILE
from ..workspace import Workspace
from .references import SETTINGS_SUFFIX, project_files

_DATA = (".json", ".toml", ".yaml", ".yml", ".xml", ".tmx", ".tsx", ".ini", ".csv", ".tsv")
_DATA += (".txt", ".md")
_MAX_DATA_BYTES = 1 << 20
_EXPRESSION = re.compile(r"""\b(expr|expression|if)\s*=.*('|\\")""")


def loose_texts(workspace: Workspace) -> dict[Path, str]:
    """Of a graph, only the lines that have an expression with a text in it."""
    texts = {}
    for path in workspace.graphs:
        lines = (workspace.texts.get(path) or _text_of(path)).split("\n")
        texts[path] = "\n".join(line if _EXPRESSION.search(line) else "" for line in lines)
    for path in project_files(workspace):
        if path not in texts and (path.suffix == ".py" or _is_data(path)):
            texts[path] = _text_of(path)
    return texts


def mentions_in(
    texts: Mapping[Path, str], files: Iterable[Path], *patterns: str
) -> Iterator[tuple[Path, int, str]]:
    """The lines that have the name of one of some files, or match a pattern."""
    files = list(files)
    wanted = {file.name.lower() for file in files}
    # A module reads its shader as `Path(__file__).with_suffix(".glsl")`.
    shaded = {file.with_suffix(".py") for file in files if file.suffix == ".glsl"}
    for path, text in texts.items():
        # One pattern for thousands of names would take seconds.
        lower = text.lower()
        present = [re.escape(name) for name in wanted if name in lower]
        whole = [rf"(?<![\w.-])(?:{'|'.join(present)})(?!\w)"] * bool(present)
        parts = [*patterns, *[r"""["']\.glsl"""] * (path in shaded)] * (path.suffix == ".py")
        pattern = re.compile("|".join([*whole, *parts]) or "(?!)", re.IGNORECASE)
        for number, line in enumerate(text.split("\n"), 1) if pattern.search(text) else ():
            if pattern.search(line):
                yield path, number, line.strip()[:200]


def _is_data(path: Path) -> bool:
    is_read = path.name == PROJECT_FILE or path.name.endswith(SETTINGS_SUFFIX)
    if is_read or path.suffix.lower() not in _DATA:
        return False
    return path.is_file() and path.stat().st_size <= _MAX_DATA_BYTES


def _text_of(path: Path) -> str:
    with contextlib.suppress(OSError):
        if path.is_file():
            return path.read_text("utf-8", errors="replace")
    return ""
