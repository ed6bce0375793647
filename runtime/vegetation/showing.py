"""Adds a stand's plants to views. Nothing of them changes, or is saved."""

import dataclasses
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..assets.following import Following
from ..assets.loading import load_geometry
from ..errors import WireworkError
from ..node_packs import asset_path
from ..world import Fixture, GameObject, View, World
from ..world.looks import Look
from ..world.made import with_instances
from .scatter import Floats, Plants
from .stands import Stand, grown
from .sway import Planted, roots_of, swaying
from .wind import air_of


class _Placed(NamedTuple):
    """One model's plants in the world. Views share the arrays, which tells that none has moved."""

    plants: Plants
    box: Floats | None
    key: object  # the stand's pose and tint
    matrices: Floats
    tints: Floats
    roots: Floats | None


class Growth:
    """The fixture of a stand's object, and of each copy of that, once the project is known."""

    def __init__(self, stand: Stand, folder: Path) -> None:
        self._stand, self._folder = stand, folder
        self._ground: object = None
        self._plants: dict[str, Plants] = {}
        self._placed = WeakKeyDictionary[GameObject, dict[str, _Placed]]()

    def plants(self, thing: GameObject) -> dict[str, Plants]:
        """By model, in its own space. The same object until its terrain or its mask changes."""
        if (ground := self._stand.ground(thing, self._folder)) != self._ground:
            try:
                self._plants, self._ground = grown(self._stand, *ground), ground
            except ValueError as error:
                raise WireworkError(f"the vegetation {thing.path!r}: {error}") from None
        return self._plants

    def _add_to(self, view: View, fixture: Fixture["Growth"], world: World) -> View:
        stand, thing, air = self._stand, world._by_path[fixture.path], air_of(view.fixtures)
        look = Look(thing.tags, thing.effects, world._finish_list[world._finishes[thing.index]])
        sways = any(stand.give) and not air.is_calm
        for model, plants in self.plants(thing).items():
            box = _boxes(asset_path(self._folder, model)) if sways else None
            known = self._placed.setdefault(thing, {})
            placed = known[model] = _placed(known.get(model), plants, box, fixture)
            made = Planted(model, has_forms=stand.has_forms)
            if box is not None and placed.roots is not None:
                made = swaying(made, box, placed.roots, stand.give, air)
            key = f"vegetation:{thing.path}:{model}"
            view = with_instances(view, key, look, placed.matrices, placed.tints, made=made)
            view = _dressed(view, key, model, world, thing.index)
        return view


def _placed(
    last: _Placed | None, plants: Plants, box: Floats | None, fixture: Fixture[Growth]
) -> _Placed:
    key = fixture.pose.to_bytes(), fixture.tint
    if last and last.plants is plants and last.box is box and last.key == key:
        return last
    matrices = np.array(fixture.pose.to_list(), np.float32).T @ plants.matrices
    tints = plants.tints * np.array(fixture.tint, np.float32)
    matrices.flags.writeable = tints.flags.writeable = False
    roots = None if box is None else roots_of(matrices, box)
    return _Placed(plants, box, key, matrices, tints, roots)


def _dressed(view: View, key: str, model: str, world: World, row: int) -> View:
    """With the material graphs of the model's import settings, and the stand's inputs."""
    if imported := view.model_overrides.get(model):
        view = dataclasses.replace(view, model_overrides={**view.model_overrides, key: imported})
    shape = len(view.models[key]), 4
    columns = {
        name: np.broadcast_to(world._inherited(column, np.array([row])), shape)
        for name, column in world._input_keys.items()
    }
    inputs = {**view.material_inputs, key: columns}
    return dataclasses.replace(view, material_inputs=inputs) if columns else view


def _box_of(path: Path) -> Floats:
    corners = np.concatenate([load_geometry(path).corners(), np.zeros((1, 3), np.float32)])
    return np.stack([corners.min(axis=0), corners.max(axis=0)])


_boxes = Following(_box_of, most=256)
