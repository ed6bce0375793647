"""A model's forms in the order of their errors, each made when it is first drawn."""

import math
from collections.abc import Sequence

import numpy as np

from ..assets.model import Indices, Model

Form = Model | dict[int, Indices | None]  # another model, or its own parts' triangles by number

_MOST_IDLE = 32  # rungs. A longer ladder keeps only the forms that are in use


class Ladder:
    """Rung 0 is the full model.

    Attributes:
        errors: Of each rung, in the model's metres.
    """

    def __init__(self, model: Model, errors: Sequence[float], rungs: list[Model | float]) -> None:
        self.errors = np.array([0, *errors], np.float32)
        self._model, self._rungs = model, rungs
        self._cuts: dict[tuple[int, bool], tuple[Form, int]] = {}  # each with its last frame

    @staticmethod
    def of_levels(model: Model) -> "Ladder":
        """A level that has more triangles than a later one, and more error too, is passed over."""
        levels = []
        for level in reversed(model.detail.levels if model.detail else ()):
            if not levels or level.error < levels[0].error:
                levels.insert(0, level)
        rungs = [each.model(model) if each.cut is None else each.cut for each in levels]
        return Ladder(model, [each.error for each in levels], rungs)

    @staticmethod
    def of_stops(model: Model, most: int | None) -> "Ladder":
        """With all the stops of its continuous detail, or only so many."""
        assert model.detail and model.detail.stops is not None
        stops: list[float] = model.detail.stops.tolist()
        if most and stops:
            stops = stops[:: -math.ceil(len(stops) / most)][::-1]
        return Ladder(model, stops, list(stops))

    def form(self, rung: int, is_posed: bool, frame: int) -> Form:
        """The same objects each time, so that they are uploaded once."""
        if not rung:
            return {0: None}  # its own, which tells a later step that they have been chosen
        if isinstance(given := self._rungs[rung - 1], Model):
            return given
        if (known := self._cuts.get((rung, is_posed))) is None:
            if len(self._rungs) > _MOST_IDLE:
                self._cuts = {k: each for k, each in self._cuts.items() if each[1] >= frame - 1}
            known = self._cut(given, is_posed), frame
        self._cuts[rung, is_posed] = known[0], frame
        return known[0]

    def _cut(self, error: float, is_posed: bool) -> Form:
        detail, rig = self._model.detail, self._model.rig
        assert detail
        parts, series = self._model.parts, detail.still
        if is_posed and rig:
            parts, series = (*rig.parts, *rig.fixed), detail.posed
        pairs = enumerate(zip(parts, series, strict=True))
        return {n: own.indices_at(part.mesh.indices, error) for n, (part, own) in pairs if own}
