"""The phase of the tick in which modifiers run, and the ways for graphs to change them."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np

from ..events import Event
from ..graph import Change
from ..systems import System
from ..world import GameObject
from .batches import Batch, likeness
from .links import whole_paths
from .motions import DIALS, GOAL, OFFSET, SNAPPING, STAGE, STARTING, WIDTH
from .order import LoopError, Order
from .parts import Anchor, Modifier, Orbit, Point, Ride
from .ties import SavedTie, Tie

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

_MEMORY = slice(GOAL.start, WIDTH)
_Key = tuple[int, tuple[object, ...]]  # a depth and a likeness


class Modifiers(System):
    """Runs them in batches of like ones, each after all that it depends on."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self._ties: dict[str, Tie] = {}
        self._table = np.zeros((0, WIDTH))
        self._free: list[int] = []
        self._order = Order()
        self._batches: dict[_Key, Batch] = {}  # by depth
        self._keys: dict[Tie, _Key] = {}
        self._arrivals: set[Tie] = set()
        self._drawn: set[Tie] = set()  # anchors that are off, and that only pictures place
        self._drawn_batches: list[Batch] | None = None

    def enter(self, thing: GameObject) -> None:
        part, subject = thing.part, thing.parent
        assert isinstance(part, Modifier) and subject
        if not self._free:
            count = len(self._table)
            self._table = np.resize(self._table, (2 * count + 16, WIDTH))
            self._free += range(len(self._table) - 1, count - 1, -1)
        targets = whole_paths(subject.path, part.targets)
        tie = Tie(thing.path, part, targets, part.on, subject, self._free.pop(), joint=part.joint)
        self._ties[tie.path] = tie
        state = self._table[tie.slot]
        state[:], state[OFFSET] = 0, part.offset
        for name in part.DIALS:
            self.set_dial(tie, name, getattr(part, name))
        self._arrivals.add(tie)
        self._enlist(tie)

    def leave(self, thing: GameObject) -> None:
        tie = self._ties.pop(thing.path)
        self._withdraw(tie)
        self._arrivals.discard(tie)
        self._free.append(tie.slot)

    def settle(self) -> None:
        self._sort_arrivals()
        new: dict[_Key, list[Tie]] = {}
        for tie in self._arrivals & self._keys.keys():
            new.setdefault(self._keys[tie], []).append(tie)
        drawn = self._alike(self._arrivals & self._drawn)  # once, for the scene editor
        self._arrivals.clear()
        for key in sorted(new, key=_depth):
            Batch(self.world, new[key]).run(self._table, 0.0)
        for batch in drawn:
            batch.run(self._table, 0.0)

    def place_again(self, paths: Iterable[str]) -> None:
        """Has some jump to their places now."""
        for tie in map(self._ties.__getitem__, paths):
            self._table[tie.slot, STAGE] = SNAPPING
            self._arrivals.add(tie)
        self.settle()

    def place_anchors(self) -> None:
        """They have no memory, so a paused game can show them where an edit has put them."""
        for batch in self._batches.values():
            if isinstance(next(iter(batch.ties)).part, Anchor):
                batch.run(self._table, 0.0)

    def step(self) -> None:
        self._sort_arrivals()
        self._arrivals.clear()
        dt = 1 / self.world._clock.rate
        ended = [tie for batch in self._batches.values() for tie in batch.run(self._table, dt)]
        for tie in sorted(ended, key=lambda tie: tie.path):
            self.world._post(Event("modifier.arrived", tie.subject, payload={"object": tie.path}))

    def arrange(self, share: float, stack: ExitStack) -> None:
        for batch in self._batches.values() if share < 1 else ():
            if anchors := batch.anchors_on_joints():
                self.world.matrices()  # while all poses are still those of the tick
                stack.enter_context(anchors.carried_at(self._table, share))
        if self._drawn_batches is None:
            self._drawn_batches = self._alike(self._drawn)
        for batch in self._drawn_batches:
            if anchors := batch.anchors_on_joints():
                stack.enter_context(anchors.drawn_at(self._table, share))

    def tie_of(self, thing: GameObject) -> Tie:
        """The modifier that an object is, or else a `LookupError`."""
        if (tie := self._ties.get(thing.path)) is None:
            own = [repr(each.path) for each in thing.children if each.path in self._ties]
            advice = f" Did you mean {' or '.join(own)}?" if own else ""
            raise LookupError(f"{thing.path!r} is no modifier.{advice}")
        return tie

    def rewire(
        self, tie: Tie, targets: Sequence[str], *, on: bool, snap: bool, joint: str = ""
    ) -> None:
        """Gives it other targets, or switches it. If that closes a loop, nothing changes."""
        if isinstance(tie.part, Ride) and tie.part.points and targets:
            raise ValueError(f"{tie.path!r} rides through `points`, and so has no targets")
        if len(targets) > 1 and not isinstance(tie.part, Ride):
            raise ValueError(f"{tie.path!r} takes one target, and was given {len(targets)}")
        if joint and isinstance(tie.part, Ride):
            raise ValueError(f"{tie.path!r} is a ride, which takes no joint")
        before, after = (tie.targets, tie.on, tie.joint), (tuple(targets), on, joint)
        if before != after:
            self._sort_arrivals()
            self._set_wiring(tie, *after)
            try:
                self._sort()
            except LoopError:
                self._set_wiring(tie, *before)
                raise
            self._table[tie.slot, STAGE] = min(self._table[tie.slot, STAGE], STARTING)
        if snap:
            self._table[tie.slot, STAGE] = SNAPPING
        if on and not before[1] and _is_drawn(tie):  # logic finds it where pictures have had it
            self._table[tie.slot, STAGE] = SNAPPING
            Batch(self.world, [tie]).run(self._table, 0.0)

    def dial(self, tie: Tie, name: str) -> float:
        """One of its numbers. It is 0 if its kind has no such thing."""
        return float(self._table[tie.slot, DIALS[name]])

    def set_dial(self, tie: Tie, name: str, value: float) -> None:
        """Changes one of its numbers, as far as its limits allow."""
        part = tie.part
        if name not in part.DIALS:
            has = ", ".join(f"`{each}`" for each in (*part.DIALS, "offset"))
            raise ValueError(f"{tie.path!r} has no `{name}`. What can change is {has}")
        _require_finite(tie, name, [value])
        low, high = {"smoothing": (0, math.inf), "progress": (0, 1)}.get(name, (value, value))
        if isinstance(part, Orbit) and name in ("pitch", "radius"):
            low, high = getattr(part, f"{name}_limits")
        self._table[tie.slot, DIALS[name]] = min(max(value, low), high)

    def offset(self, tie: Tie) -> Point:
        """Its offset now."""
        return tuple(self._table[tie.slot, OFFSET].tolist())

    def set_offset(self, tie: Tie, offset: Point) -> None:
        """Changes what `offset` gives."""
        _require_finite(tie, "offset", offset)
        self._table[tie.slot, OFFSET] = offset

    def snapshot(self) -> dict[str, Any]:
        saved = {}
        for path, tie in sorted(self._ties.items()):
            state = self._table[tie.slot].tolist()
            dials = {name: state[DIALS[name]] for name in tie.part.DIALS}
            wiring = {"on": tie.on, "targets": list(tie.targets)}
            saved[path] = wiring | {"offset": state[OFFSET], "dials": dials}
            saved[path]["memory"] = state[_MEMORY]
            if tie.joint:
                saved[path]["joint"] = tie.joint
        return saved

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """What the scene no longer has is passed over."""
        from ..plain_data import from_plain

        states: dict[str, SavedTie] = from_plain(saved, dict[str, SavedTie], "the modifiers")

        def restore() -> None:
            for path in states.keys() & self._ties.keys():
                tie, state = self._ties[path], states[path]
                if (tie.targets, tie.on, tie.joint) != (state.targets, state.on, state.joint):
                    self._set_wiring(tie, state.targets, state.on, state.joint)
                row = self._table[tie.slot]
                row[OFFSET], row[_MEMORY] = state.offset, state.memory
                for name in state.dials.keys() & tie.part.DIALS:
                    row[DIALS[name]] = state.dials[name]
                self._arrivals.discard(tie)

        return restore

    def _set_wiring(self, tie: Tie, targets: tuple[str, ...], on: bool, joint: str) -> None:
        self._withdraw(tie)
        tie.targets, tie.on, tie.joint = targets, on, joint
        self._enlist(tie)

    def _enlist(self, tie: Tie) -> None:
        if tie.on:
            self._order.add(tie)
        elif _is_drawn(tie):
            self._drawn.add(tie)
            self._drawn_batches = None

    def _alike(self, ties: Iterable[Tie]) -> list[Batch]:
        """Batches of anchors that are off, each after those that carry it or its target."""
        left, batches = sorted(ties, key=lambda tie: tie.path), []
        while left:
            moved = {tie.thing.path for tie in left}
            ready = [tie for tie in left if moved.isdisjoint(_carriers(tie))] or left  # a loop
            found: dict[object, list[Tie]] = {}
            for tie in ready:
                found.setdefault(likeness(self.world, tie), []).append(tie)
            batches += [Batch(self.world, each) for each in found.values()]
            left = sorted({*left} - {*ready}, key=lambda tie: tie.path)
        return batches

    def _withdraw(self, tie: Tie) -> None:
        if tie in self._drawn:
            self._drawn.remove(tie)
            self._drawn_batches = None
        self._order.discard(tie)
        self._unbatch(tie)

    def _unbatch(self, tie: Tie) -> None:
        if key := self._keys.pop(tie, None):
            self._batches[key].change(tie, is_in=False)
            if not self._batches[key].ties:
                del self._batches[key]

    def _sort_arrivals(self) -> None:
        """A newcomer that closes a loop is switched off, so that the game can go on."""
        try:
            self._sort()
        except LoopError as error:
            ties = [self._ties[link.path] for link in error.links]
            culprit = max(ties, key=lambda tie: (tie in self._arrivals, tie.path))
            self._set_wiring(culprit, culprit.targets, on=False, joint=culprit.joint)
            raise

    def _sort(self) -> None:
        if self._order.is_sorted:
            return
        for link in self._order.sort():
            self._unbatch(tie := self._ties[link.path])
            key = self._keys[tie] = self._order.depths[tie], likeness(self.world, tie)
            if key not in self._batches:
                self._batches[key] = Batch(self.world)
            self._batches[key].change(tie, is_in=True)
        self._batches = {key: self._batches[key] for key in sorted(self._batches, key=_depth)}


def _is_drawn(tie: Tie) -> bool:
    return isinstance(tie.part, Anchor) and tie.part.drawn and bool(tie.joint)


def _carriers(tie: Tie) -> Iterator[str]:
    """The paths of its target, and of the ancestors of that and of its own object."""
    for path in (*tie.targets, tie.thing.path.rpartition("/")[0]):
        yield from itertools.accumulate(path.split("/"), "{}/{}".format)


def _depth(key: _Key) -> int:
    return key[0]


def _require_finite(tie: Tie, name: str, values: Iterable[float]) -> None:
    if not all(map(math.isfinite, values)):
        raise ValueError(f"the `{name}` of {tie.path!r} must be finite")
