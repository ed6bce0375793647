"""Finds text in graphs and scripts. No Qt."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..graphs import GraphError, GraphFile
from ..graphs.diagnostics import Location
from ..graphs.files import decode, read_bytes
from ..graphs.model import BOUNDARIES
from .diagram.values import toml_line
from .project_files import sort_of


class Match(NamedTuple):
    """Where some text is: on a box of a graph, or on a line of a script."""

    path: Path
    text: str
    box: str = ""
    line: int | None = None


def matches(query: str, paths: Iterable[Path], unsaved: Mapping[Path, str]) -> Iterator[Match]:
    """Case is ignored. A file that isn't text is skipped."""
    wanted = query.casefold()
    for path in paths:
        if sort_of(path) == "asset":
            continue
        try:
            text = unsaved[path] if path in unsaved else decode(read_bytes(path), path)
        except GraphError:
            continue
        places = _in_script(path, text)
        if sort_of(path) == "graph":
            with contextlib.suppress(GraphError):  # broken TOML is searched as text
                places = _in_graph(GraphFile(path, text))
        for match in places:
            if wanted in match.text.casefold():
                yield match


def _in_script(path: Path, text: str) -> Iterator[Match]:
    for number, line in enumerate(text.split("\n"), 1):
        yield Match(path, line.strip(), line=number)


def _in_graph(graph: GraphFile) -> Iterator[Match]:
    for section, content in graph.toml.data.items():
        if section == "nodes" and isinstance(content, dict):
            for name, table in content.items():
                yield Match(graph.path, name, name)
                yield from (Match(graph.path, text, name) for text in _entries(table, ()))
        elif section in (*BOUNDARIES, "events") and isinstance(content, dict):
            box = section if section in BOUNDARIES else ""
            for name, value in content.items():
                yield Match(graph.path, f"{name} = {toml_line(value)}", box)
        elif section not in ("format", "layout"):
            yield from (Match(graph.path, text) for text in _entries(content, (section,)))
    for key, panel in graph.panels.items():
        yield Match(graph.path, " ".join(panel.text.split()), key)


def _entries(value: Any, keys: Location) -> Iterator[str]:
    """A value as lines of `key = value`, with text as it was meant and not as TOML escapes it."""
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _entries(inner, (*keys, key))
    elif isinstance(value, list) and any(isinstance(inner, dict) for inner in value):
        for inner in value:
            yield from _entries(inner, keys)
    else:
        shown = " ".join(value.split()) if isinstance(value, str) else toml_line(value)
        yield f"{' '.join(map(str, keys))} = {shown}"
