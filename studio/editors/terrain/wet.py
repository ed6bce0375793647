"""A stroke that is still in hand: how the studio sends it, and how the view's process shows it."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ....runtime.terrain import Land, Terrain
from ....runtime.terrain.grids import Floats
from ....runtime.terrain.model import key_of, made_of
from ....runtime.terrain.retouching import retouched
from ....runtime.terrain.standing import Footing
from ....runtime.world import View, World
from ...image_file import window_round
from .brushes import Stroke


@dataclasses.dataclass(frozen=True)
class Wet:
    """Two are equal if they would look the same."""

    path: str  # of the terrain's object
    stroke: Stroke
    dabs: int
    file: Path

    def order(self) -> dict[str, Any] | None:
        """Writes all that it has covered. Only while the process is idle. Raises `OSError`."""
        if (window := self.stroke.window) is None:
            return None
        arrays = self.stroke.paints.values() or [self.stroke.heights]
        np.save(self.file, np.stack([each[window] for each in arrays]))
        corner = [each.start for each in window]
        shape, layers = self.stroke.grid.shape, list(self.stroke.paints)
        where = {"path": self.path, "file": str(self.file), "corner": corner, "shape": shape}
        return where | {"layers": layers}


class Retoucher:
    """The world keeps its terrain, so that nothing is scattered again before the stroke ends."""

    def __init__(self) -> None:
        self._dry: Land | None = None
        self._wet: Land | None = None

    def follow(self, world: World, order: Mapping[str, Any] | None) -> None:
        """Takes what `Wet.order` gave, and stands on that what stands on the ground."""
        former, lands = self._wet, world.lands() if order or self._wet else []
        dry = next((e for e in lands if order and e.path == order["path"]), None)
        if order and dry and list(dry.terrain.heights.shape) == list(order["shape"]):
            is_same = former and self._dry and self._dry.terrain is dry.terrain
            terrain = _with_stroke(dry.terrain, (former if is_same else None) or dry, order)
            self._dry, self._wet = dry, Land(terrain, dry.pose, dry.path)
        else:
            self._dry = self._wet = None
        if former or self._wet:
            lands = [self._wet if self._wet and each is dry else each for each in lands]
            for holder in world.objects:
                if isinstance(holder.part, Footing):
                    holder.part.stand(holder, lands)

    def shown(self, view: View) -> View:
        """With the stroke, and with its plants raised or lowered."""
        dry, wet = self._dry, self._wet
        if not (dry and wet and key_of(wet) in view.made):
            return view
        fixtures = [
            each._replace(data=wet.terrain) if each.path == wet.path else each
            for each in view.fixtures
        ]
        models, plants = dict(view.models), f"vegetation:{wet.path}/"
        is_moved = wet.terrain.heights is not dry.terrain.heights
        for key in (key for key in models if is_moved and key.startswith(plants)):
            matrices = models[key] = models[key].copy()
            matrices[:, 1, 3] += wet.heights(matrices[:, :3, 3]) - dry.heights(matrices[:, :3, 3])
        made = {**view.made, key_of(wet): made_of(wet)}
        return dataclasses.replace(view, fixtures=fixtures, models=models, made=made)


def _with_stroke(dry: Terrain, last: Land, order: Mapping[str, Any]) -> Terrain:
    """Only what differs from the last picture is worked out, which may have had another stroke."""
    patches, (top, left), now = np.load(order["file"]), order["corner"], last.terrain
    rows, columns = patches.shape[1:]
    wanted: dict[str, Floats] = {}
    differs = np.zeros(dry.heights.shape, bool)
    names = order["layers"] or [""]
    for name, patch in zip(names, patches, strict=True):
        whole = wanted[name] = _array_of(dry, name).copy()
        whole[top : top + rows, left : left + columns] = patch
        differs |= whole != _array_of(now, name)
    if (window := window_round(differs)) is None:
        return now
    cut = {name: each[window] for name, each in wanted.items()}
    return retouched(now, window, cut.pop("", None), cut)


def _array_of(terrain: Terrain, layer: str) -> Floats:
    paint = next((each.paint for each in terrain.layers if each.name == layer), None)
    if not layer:
        return terrain.heights
    return np.zeros(terrain.heights.shape, np.float32) if paint is None else paint
