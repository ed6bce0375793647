"""Follows imports through a game's code, to the project's own Python and to node packs.

It reads the text, so it finds imports inside functions too, and owes nothing to what this process
happens to have imported.
"""

import ast
from collections.abc import Iterable, Iterator
from importlib import metadata
from importlib.util import resolve_name
from pathlib import Path

from ...graphs import GraphError
from ..stamps import ENTRY_POINT


def imports_of(tree: ast.Module, package: str = "") -> Iterator[str]:
    """Whatever may be a module that some code imports. With no package, no relative one."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= package.count(".") + bool(package):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def follow(imported: Iterable[str], package: str | None, root: Path) -> tuple[set[Path], set[str]]:
    """The project's files that some imports lead to, and the other top-level modules."""
    files: set[Path] = set()
    others: set[str] = set()
    pending = list(imported)
    while pending:
        top, *inner = pending.pop().split(".")
        if top != package:
            others.add(top)
            continue
        for depth in range(1, len(inner) + 1):
            place = root.joinpath(*inner[:depth])
            for file in (place / "__init__.py", place.with_name(f"{place.name}.py")):
                if file not in files and _is_spelled_so(file):
                    files.add(file)
                    own = ".".join([top, *file.parent.relative_to(root).parts])
                    pending += imports_of(_parsed(file), own)
    return files, others


def _is_spelled_so(file: Path) -> bool:
    """Where case is ignored, the class `Spin` would be taken for the module `spin`."""
    return file.is_file() and file.name in (each.name for each in file.parent.iterdir())


def _parsed(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        cause = str(error.args[0]).partition(". ")[0]
        raise GraphError.at(file, f"Python can't read this: {cause}.", line) from None


def node_packs(modules: set[str]) -> dict[str, str]:
    """The name and the version of each installed node pack that has one of some modules."""
    points = metadata.entry_points(group=ENTRY_POINT)
    used = (each.dist for each in points if each.module.partition(".")[0] in modules)
    return dict(sorted((each.name, each.version) for each in used if each))
