"""Gives objects the colliders that their models' import settings ask for."""

from collections.abc import Container
from pathlib import Path

from ...node_packs import asset_path
from ...world import GameObject, World
from ...world.rows import NONE
from ..masses.parts import PointMass
from .parts import BodyPart, CharacterPart, ColliderPart, Geometry, Layering

NAME = "model.collider"  # no node's name has a dot, so this one is free


class ImportedColliders:
    """Reads each model's settings once, so that they hold for as long as a world does."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._parts: dict[str, ColliderPart | None] = {}

    def add_to(self, world: World, spared: Container[GameObject]) -> None:
        """Adds a child to each object that isn't spared, and has no shape. Raises `AssetError`."""
        parts = [self._part_for(model) for model in world._model_paths]
        if any(parts):
            riding: set[GameObject] = set()
            for thing in list(world.objects):  # parents first
                if thing.parent in riding or thing in spared or _has_own_shape(thing):
                    riding.add(thing)
                elif (model := world.models[thing.index]) == NONE or not parts[model]:
                    continue
                elif not _has_collider(thing):
                    world.add(NAME, thing, part=parts[model])

    def _part_for(self, model: str) -> ColliderPart | None:
        if model not in self._parts:
            from ...assets.settings import read_settings

            shape = read_settings(asset_path(self.folder, model)).collider
            is_solid = shape != "none"
            self._parts[model] = ColliderPart(Geometry(shape), Layering()) if is_solid else None
        return self._parts[model]


def _has_collider(thing: GameObject) -> bool:
    """Among its children, or in a plain group of them."""
    models = thing._world.models
    return any(
        isinstance(child.part, ColliderPart)
        or (models[child.index] == NONE and _is_group(child) and _has_collider(child))
        for child in thing.children
    )


def _is_group(thing: GameObject) -> bool:
    is_trigger = thing.index in thing._world.volumes
    return not (is_trigger or any(isinstance(each.part, BodyPart) for each in thing.children))


def _has_own_shape(thing: GameObject) -> bool:
    """Whether it is a character or a point mass, which the models at and below it only depict."""
    return any(isinstance(e.part, CharacterPart | PointMass) for e in (thing, *thing.children))
