"""Finds the copies of a project's own nodes and assets that `wirework compile -o` wrote."""

import importlib.util
import sys
from pathlib import Path

from . import packages

CARRIED, ASSETS = "_carried", "_assets"


def find_nodes(beside: str) -> None:
    """Each copy is imported under its project's name, unless Python finds the project itself."""
    for nodes in sorted(Path(beside).resolve().parent.glob(f"{CARRIED}/*/nodes")):
        if not _has_nodes(name := nodes.parent.name):
            packages.mount(name, nodes.parent)


def asset_folder(module: str, asset: str) -> Path:
    """Where an asset's path starts, for a graph that is in no game."""
    if file := getattr(sys.modules.get(module), "__file__", None):
        beside = Path(file).parent
        # `load` leaves a module in its project's `build`, and a debug build further in.
        build = next((each for each in Path(file).parents if each.name == "build"), beside)
        is_built = module.startswith(packages.BUILD_PACKAGE_PREFIX)
        if ((folder := build.parent if is_built else beside / ASSETS) / asset).exists():
            return folder
    return Path()


def _has_nodes(name: str) -> bool:
    spec = importlib.util.find_spec(name)
    places = spec.submodule_search_locations if spec else None
    return any(Path(place, "nodes").is_dir() for place in places or ())
