"""One emitter's particles in one instance of a graph: their births and their deaths."""

import math
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..context import _nth
from ..maths import Vec3
from .batch import ATTRIBUTES, Batch
from .kernels import SEED_MASK, SHOWN, Singles
from .tables import Emitter

if TYPE_CHECKING:
    from .flight import Flight

MAX_PARTICLES = 500_000
_SLACK = 1e-6  # of a particle: a count that is worked out from ticks may fall so far short
_NONE = np.zeros(0)


class Pool(Batch):
    """The dead give their rows to the last ones, so the order means nothing."""

    def __init__(self, flight: "Flight", name: str, emitter: Emitter, stream: int) -> None:
        super().__init__(flight.source)
        self.flight, self.name, self.emitter, self._stream = flight, name, emitter, stream
        self.moments: set[str] = set()  # at which sub-emitters fire
        self.parents: dict[str, Batch] = {}  # the particles that this tick has brought to those
        self._stores = {each: np.empty(0, ATTRIBUTES[each][0]) for each in emitter.attributes}
        self._items: dict[str, NDArray[np.void]] = {}  # the same, with a particle an item
        self._resize(0)

    def blank(self) -> Singles:
        """Room for what there is to draw of each."""
        return np.zeros(len(self) * SHOWN, np.float32)

    def bury(self, life: float = 0.0) -> None:
        """Removes those that have had their time. `life` is for particles that have no `lives`."""
        self.parents = {"trail": self}
        if not (count := len(self)):
            return
        is_dead = self.ages >= (self.lives if "lives" in self._stores else life * (1 - 1e-5))
        dead = is_dead.nonzero()[0]
        if "death" in self.moments and len(dead):
            self.parents["death"] = self._copy(dead)
        if "collision" in self.moments and "blows" in self._stores:
            self.parents["collision"] = self._copy(self.blows.nonzero()[0])
            self.blows.fill(0)
        if len(dead):
            left = count - len(dead)
            holes, last = dead[dead < left], left + (~is_dead[left:]).nonzero()[0]
            for name in self._stores:
                whole = self._items[name]
                whole.put(holes, whole.take(last, mode="clip"), mode="clip")
            self._resize(left)

    def emit(
        self,
        rate: float = 0.0,
        burst: int = 0,
        every: float = 0.0,
        delay: float = 0.0,
        duration: float = 0.0,
        inherit: float = 0.0,
    ) -> Batch | None:
        """Adds those that are due in this tick, at the object's origin, for a kernel to finish."""
        flight, dt = self.flight, self.flight.dt
        ordered = (e.size or burst for e in flight.bursts if e.emitter in ("", self.name))
        at_once, first, last, now = sum(ordered), 0, 0, 0.0
        if (ticks := flight.played - 1 - round(delay / dt)) >= 0:
            before, now = ticks * dt, (ticks + 1) * dt
            end = duration if duration > 0 else math.inf
            first, last = (_whole(max(rate, 0) * min(each, end)) for each in (before, now))
            interval = max(round(every / dt), 1)
            is_due = ticks == 0 or (every > 0 and ticks % interval == 0 and before < end - _SLACK)
            at_once += burst if is_due and not self.emitter.on else 0
        at_once = self._room_for(at_once)
        if not (count := self._room_for(at_once + last - first)):
            return None
        ages = np.zeros(count)
        if count > at_once:  # each has the age that it has come to since its own moment
            ages[at_once:] = np.maximum(now - (np.arange(count - at_once) + first + 1) / rate, 0)
        if self.emitter.is_local:
            return self._add(np.arange(count), ages, 0.0, 0.0)
        if not any(flight.velocity):
            return self._add(np.arange(count), ages, flight.frame.position, 0.0)
        velocity = np.array(flight.velocity.to_list())
        origins = flight.frame.position.to_list() - ages[:, None] * velocity
        return self._add(np.arange(count), ages, origins, velocity * inherit)

    def emit_from_parents(
        self, count: int = 1, rate: float = 0.0, least_blow: float = 0.5, inherit: float = 0.0
    ) -> Batch | None:
        """The same for a sub-emitter, where its parent's particles are."""
        at, dt = self.emitter.at or "", self.flight.dt
        if not (parents := self.flight.pools[self.emitter.parent].parents.get(at)):
            return None
        if at == "trail":
            now = parents.ages.astype(np.float64) + dt / 100  # for the rounding of ages
            laid = np.floor(now * max(rate, 0))
            counts = laid - np.floor(np.maximum(now - dt, 0) * max(rate, 0))
        else:
            laid, counts = _NONE, np.full(len(parents), max(count, 0))
        if at == "collision":
            counts = counts * (parents.blows >= least_blow)
        ends = np.minimum(np.cumsum(counts), self._room_for(int(counts.sum()))).astype(np.intp)
        if not ends[-1]:
            return None
        children = np.arange(ends[-1])
        whose = np.searchsorted(ends, children, side="right")
        later = ends[whose] - 1 - children  # how many of the same parent's come after it
        ages = np.zeros(len(whose))
        if at == "trail":
            ages = np.maximum(parents.ages[whose] - (laid[whose] - later) / rate, 0)
        velocities = parents.vectors("velocities")[whose]
        origins = parents.vectors("positions")[whose] - ages[:, None] * velocities
        numbers = parents.seeds[whose].astype(np.int64) * 0x3779B1 + later
        return self._add(numbers, ages, origins, velocities * inherit)

    def feel_wind(self, rate: float) -> None:
        """Brings them towards the velocity of the scene's air."""
        if len(self):
            self.flight.outside.blow(self, -math.expm1(-rate * self.flight.dt), self.flight.time)

    def feel_fields(self, mass: float = 1.0, radius: float = 0.0, gravity: float = 0.0) -> None:
        """Has the fields of the game's physics graphs push them."""
        if len(self):
            self.flight.outside.push(self, (self.name, *self.emitter.tags), mass, radius, gravity)

    def meet_terrain(
        self, radius: float = 0.0, bounce: float = 0.3, friction: float = 0.3, dies: bool = False
    ) -> None:
        """Puts those that have gone under the ground back on it."""
        if len(self):
            self._note(self.flight.outside.off_terrain(self, radius, bounce, friction), dies)

    def meet_colliders(
        self, radius: float = 0.0, bounce: float = 0.3, friction: float = 0.3, dies: bool = False
    ) -> None:
        """Stops those whose last move has run into a fixed collider."""
        if len(self):
            outside, dt = self.flight.outside, self.flight.dt
            self._note(outside.off_colliders(self, dt, radius, bounce, friction), dies)

    def _note(self, blows: NDArray[np.float64] | None, dies: bool) -> None:
        if blows is not None and "blows" in self._stores:
            np.maximum(self.blows, blows, out=self.blows)
        if blows is not None and dies:
            self.ages[blows > 0] = math.inf

    def _room_for(self, count: int) -> int:
        if count > (room := MAX_PARTICLES - len(self)):
            message = f"{self.source}: node {self.name!r}: it stops at {MAX_PARTICLES:,} particles"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return min(max(count, 0), room)

    def _add(self, numbers: Any, ages: Any, positions: Any, velocities: Any) -> Batch:
        start = len(self)
        self._resize(start + len(ages))
        born = {name: vars(self)[name][start * ATTRIBUTES[name][1] :] for name in self._stores}
        seeds = (numbers + (_nth(self._stream, self.flight.tick) & SEED_MASK)).astype(np.uint32)
        given = {"positions": positions, "velocities": velocities, "ages": ages, "seeds": seeds}
        for name, rows in born.items():
            if isinstance(value := given.get(name, 0.0), Vec3):  # numpy is slow to repeat a row
                self._items[name][start : len(self)] = np.void(value.to_bytes())
            else:
                rows[:] = value if isinstance(value, float) else value.ravel()
        batch = self.parents["birth"] = Batch(self.source, **{"seeds": seeds} | born)
        return batch

    def _copy(self, rows: NDArray[np.intp]) -> Batch:
        copies = {name: self._items[name][rows].view(e.dtype) for name, e in self._stores.items()}
        return Batch(self.source, **copies)

    def _resize(self, count: int) -> None:
        for name, store in self._stores.items():
            if (size := count * ATTRIBUTES[name][1]) > len(store):
                store = self._stores[name] = np.concatenate([store, np.empty(size, store.dtype)])
                self._items[name] = store.view(f"V{store.itemsize * ATTRIBUTES[name][1]}")
            vars(self)[name] = store[:size]


def _whole(count: float) -> int:
    return math.floor(count + _SLACK)
