"""Finds the material graphs that a compiled scene names."""

import importlib
from typing import Any

from ..world import MaterialOverride, World
from .graph import MaterialGraph


def learn_materials(world: World, scene: Any) -> None:
    """Those that its nodes and its graphs give to objects, and those of its models' settings."""
    for source, name in getattr(scene, "MATERIALS", {}).items():
        module = importlib.import_module(f".{name}", scene.__module__.rpartition(".")[0])
        world._material_graphs[source] = _class_in(module, source)
    for model, sources in getattr(scene, "MODEL_MATERIALS", {}).items():
        world._model_overrides[model] = tuple(
            MaterialOverride(material, graph=world._material_graphs[source])
            for material, source in sources.items()
        )


def _class_in(module: object, source: str) -> type[MaterialGraph]:
    classes = (each for each in vars(module).values() if isinstance(each, type))
    return next(c for c in classes if issubclass(c, MaterialGraph) and source == c.SOURCE)
