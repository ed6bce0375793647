"""What logic changes of what a scene gave an object: its lens, light, fixture and model."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from .looks import Look
from .material_inputs import MaterialInputs
from .objects import GameObject
from .rows import NONE
from .searching import Rows
from .transforms import Floats

Component = Literal["camera", "light", "fixture"]

_LEAST_SHARE = 1e-6  # so that its complement has a sign


class Swap(NamedTuple):
    """An object's model. While `share` is below 1, it is dissolving in over `former`."""

    model: str
    former: str = ""
    share: float = 1.0


@dataclass
class _Change:
    first: Any  # as the scene had it
    values: dict[str, Any] = field(default_factory=dict)


class Changing(MaterialInputs):
    """The part of `World` that makes these changes, and knows what to save of them."""

    def __init__(self) -> None:
        super().__init__()
        self._changes: dict[tuple[GameObject, Component], _Change] = {}
        self._swaps: dict[GameObject, tuple[str, Swap]] = {}  # each after its scene's model
        self._dissolving: set[GameObject] = set()

    def change_camera(self, thing: GameObject, **values: Any) -> None:
        """Sets some fields of an object's `Camera`. Raises `LookupError` if it has none."""
        self._change(thing, "camera", values)

    def change_light(self, thing: GameObject, **values: Any) -> None:
        """Sets some fields of an object's `Light`. Raises `LookupError` if it has none."""
        self._change(thing, "light", values)

    def change_fixture(self, thing: GameObject, **values: Any) -> None:
        """Sets some fields of an object's fixture, as game state. They are numbers or bools."""
        self._change(thing, "fixture", values)

    def set_model(
        self, thing: GameObject, model: str, former: str = "", share: float = 1.0
    ) -> None:
        """Shows another model on an object. Its colliders stay as they are.

        Args:
            thing: The object.
            model: A path in the project, or empty for no model.
            former: What it is taking over from, in a cross-fade. Empty fades in from nothing.
            share: How much of it shows, from 0 to 1. The rest is `former`.
        """
        if not 0 <= share <= 1:
            raise ValueError(f"the share of a cross-fade is from 0 to 1, not {share}")
        swap = Swap(model) if share == 1 or former == model else Swap(model, former, share)
        first, present = self._swaps.get(thing) or (own := thing.model or "", Swap(own))
        if swap == present:
            return
        self._swaps[thing] = first, swap
        if swap == Swap(first):
            del self._swaps[thing]
        (self._dissolving.add if swap.share < 1 else self._dissolving.discard)(thing)
        self._rebatch([row := thing.index])
        self.looks[row] = self.look_ids.setdefault(
            Look(thing.tags, thing.effects), len(self.look_ids)
        )
        if model != present.model:
            self.models[row] = self._model_id(model)
            self._rebatch([row])
            self._unbounded.add(row)
            self._remodelled(thing)

    def _remodelled(self, thing: GameObject) -> None:
        """An object has another model."""

    def _first_model(self, thing: GameObject) -> str:
        """The one that its scene gave it."""
        return self._swaps[thing][0] if thing in self._swaps else thing.model or ""

    def _instances(self, without: Collection[int] = ()) -> tuple[Rows, Any, Floats | None]:
        """The row, the model's number and the dissolve of all that is drawn, model by model.

        An object that is between two models is there for each. With none such, it gives no shares.
        The models in `without`, which must be in no cross-fade, are left out.
        """
        shown = self.shown()
        is_wanted = np.ones(len(self.model_ids) + 1, np.bool_)
        is_wanted[[*without, NONE]] = False
        rows = np.flatnonzero(shown & is_wanted.take(self.models[: len(shown)]))
        ids, shares = self.models[rows], None
        if fading := sorted(thing.index for thing in self._dissolving if shown[thing.index]):
            swaps = [self._swaps[self.objects[row]][1] for row in fading]
            own = np.ones(len(shown), np.float32)
            own[fading] = [max(each.share, _LEAST_SHARE) for each in swaps]
            ids = np.append(ids, [self._model_id(each.former) for each in swaps])
            rows, shares = np.append(rows, fading), np.append(own[rows], -own[fading])
            is_drawn = ids != NONE
            rows, shares, ids = rows[is_drawn], shares[is_drawn], ids[is_drawn]
        order = ids.argsort(kind="stable")
        return rows[order], ids[order], None if shares is None else shares[order]

    def _set_tints(self, rows: Rows, tints: Floats) -> None:
        self._own_tints[rows] = tints
        self._restyled.add_all(rows)

    def _table_of(self, component: Component) -> dict[int, Any]:
        return {"camera": self.cameras, "light": self.lights, "fixture": self.fixtures}[component]

    def _change(self, thing: GameObject, component: Component, values: dict[str, Any]) -> None:
        table, row = self._table_of(component), thing.index
        if (present := table.get(row)) is None:
            raise LookupError(f"{thing.path!r} is no {component}")
        table[row] = replace(present, **values)
        self._changes.setdefault((thing, component), _Change(present)).values.update(values)

    def _set_changes(self, thing: GameObject, component: Component, values: dict[str, Any]) -> None:
        """Replaces all that logic has set. It is dropped if the object has no such component."""
        table = self._table_of(component)
        if change := self._changes.pop((thing, component), None):
            table[thing.index] = change.first
        present = table.get(thing.index)
        if values := {name: each for name, each in values.items() if hasattr(present, name)}:
            self._change(thing, component, values)

    def _remove(self, thing: GameObject) -> None:
        for each in thing.family() if self._changes or self._swaps else ():
            self._swaps.pop(each, None)
            self._dissolving.discard(each)
            self._changes.pop((each, "camera"), None)
            self._changes.pop((each, "light"), None)
            self._changes.pop((each, "fixture"), None)
        super()._remove(thing)
