"""Adds the plants of a game's stands to its views. Nothing of them changes, or is saved."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..assets.following import Following
from ..assets.loading import load_geometry
from ..node_packs import asset_path
from ..systems import System
from ..world import GameObject, View
from ..world.made import with_instances
from .scatter import Floats, Plants
from .stands import Stand
from .sway import Planted, roots_of, swaying
from .wind import air_of

if TYPE_CHECKING:
    from ..scene_world import SceneWorld


class _Placed(NamedTuple):
    """One model's plants in the world. Views share the arrays, which tells that none has moved."""

    plants: Plants
    box: Floats | None
    key: bytes  # the stand's pose and tint
    matrices: Floats
    tints: Floats
    roots: Floats | None


class Vegetation(System):
    """The system of `scene.vegetation`."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._placed: dict[GameObject, dict[str, _Placed]] = {}

    def enter(self, thing: GameObject) -> None:
        """See `System`."""
        self._placed[thing] = {}

    def leave(self, thing: GameObject) -> None:
        """See `System`."""
        del self._placed[thing]

    def prepare(self) -> None:
        """See `System`."""
        for thing in list(self._placed):
            self.plants(thing)

    settle = prepare  # so that a scene's faults show as it loads

    def plants(self, thing: GameObject) -> dict[str, Plants]:
        """Those of a stand, by model, in its own space."""
        stand: Any = thing.part
        return stand.plants(thing, self.world._folder)

    def add_to(self, view: View, share: float) -> View:
        """See `System`."""
        world, air = self.world, air_of(view.fixtures)
        matrices, shown = world.matrices(share), world.shown()
        for thing in sorted((e for e in self._placed if shown[e.index]), key=lambda e: e.path):
            stand, row = thing.part, thing.index
            assert isinstance(stand, Stand)
            look = stand.look._replace(overrides=world._finish_list[world._finishes[row]])
            sways = any(stand.give) and not air.is_calm
            for model, plants in self.plants(thing).items():
                box = _boxes(asset_path(world._folder, model)) if sways else None
                placed = self._place(thing, model, plants, box, matrices[row])
                made = Planted(model, has_forms=stand.has_forms)
                if box is not None and placed.roots is not None:
                    made = swaying(made, box, placed.roots, stand.give, air)
                key = f"vegetation:{thing.path}:{model}"
                view = with_instances(view, key, look, placed.matrices, placed.tints, made=made)
                view = self._dressed(view, key, model, row)
        return view

    def _place(
        self, thing: GameObject, model: str, plants: Plants, box: Floats | None, pose: Floats
    ) -> _Placed:
        tint, last = self.world._tints[thing.index], self._placed[thing].get(model)
        key = pose.tobytes() + tint.tobytes()
        if not (last and last.plants is plants and last.box is box and last.key == key):
            matrices, tints = pose @ plants.matrices, plants.tints * tint
            matrices.flags.writeable = tints.flags.writeable = False
            roots = None if box is None else roots_of(matrices, box)
            last = self._placed[thing][model] = _Placed(plants, box, key, matrices, tints, roots)
        return last

    def _dressed(self, view: View, key: str, model: str, row: int) -> View:
        """With the material graphs of the model's import settings, and the stand's inputs."""
        world, count = self.world, len(view.models[key])
        if imported := view.model_overrides.get(model):
            overrides = {**view.model_overrides, key: imported}
            view = dataclasses.replace(view, model_overrides=overrides)
        columns = {
            name: np.broadcast_to(world._inherited(column, np.array([row])), (count, 4))
            for name, column in world._input_keys.items()
        }
        inputs = {**view.material_inputs, key: columns}
        return dataclasses.replace(view, material_inputs=inputs) if columns else view


def _box_of(path: Path) -> Floats:
    corners = np.concatenate([load_geometry(path).corners(), np.zeros((1, 3), np.float32)])
    return np.stack([corners.min(axis=0), corners.max(axis=0)])


_boxes = Following(_box_of, most=256)
