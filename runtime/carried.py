"""Makes a project's own nodes importable from the copy that `wirework compile -o` wrote."""

import importlib.util
from pathlib import Path

from . import packages

CARRIED = "_carried"


def find_nodes(beside: str) -> None:
    """Each copy is imported under its project's name, unless Python finds the project itself."""
    for nodes in sorted(Path(beside).resolve().parent.glob(f"{CARRIED}/*/nodes")):
        if not _has_nodes(name := nodes.parent.name):
            packages.mount(name, nodes.parent)


def _has_nodes(name: str) -> bool:
    spec = importlib.util.find_spec(name)
    places = spec.submodule_search_locations if spec else None
    return any(Path(place, "nodes").is_dir() for place in places or ())
