"""One emitter's particles in one instance of a graph: their births and their deaths."""

import math
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..context import _nth
from ..crowds.kernels import kernel
from ..maths import Vec3
from .batch import Batch, layout_of
from .kernels import SEED_MASK, SHOWN, Singles
from .tables import Emitter

if TYPE_CHECKING:
    from .flight import Flight

MAX_PARTICLES = 500_000
_SLACK = 1e-6  # of a particle: a count that is worked out from ticks may fall so far short
_NONE, _ZERO = np.zeros(0), Vec3()
_LINE = 16  # numbers in a cache line


class Pool(Batch):
    """The dead give their columns to the last ones, so the order means nothing."""

    def __init__(self, flight: "Flight", name: str, emitter: Emitter, stream: int) -> None:
        layout = layout_of(emitter.attributes)
        self._store = np.empty((max(rows.stop for rows in layout.values()), 0), np.float32)
        super().__init__(flight.source, flight.pace, layout, self._store)
        self.flight, self.name, self.emitter, self._stream = flight, name, emitter, stream
        self.emits_for = 0.0  # seconds from the start, as the last tick had its ports
        self.moments: set[str] = set()  # at which sub-emitters fire
        self.parents: dict[str, Batch] = {}  # the particles that this tick has brought to those

    def blank(self) -> Singles:
        """Room for what there is to draw of each."""
        return np.zeros(len(self) * SHOWN, np.float32)

    def bury(self, life: float = 0.0) -> None:
        """Removes those that have had their time. `life` is for particles that have no `lives`."""
        self.parents = {"trail": self}
        if not (count := len(self)):
            return
        ends = self.lives if "lives" in self._layout else life * (1 - 1e-5)
        dead = (self.ages >= ends).nonzero()[0]
        if "death" in self.moments and len(dead):
            self.parents["death"] = self._copy(dead)
        if "collision" in self.moments and "blows" in self._layout:
            self.parents["collision"] = self._copy(self.blows.nonzero()[0])
            self.blows.fill(0)
        if len(dead):
            self.run(_close_up, self._store.view(np.uint32), dead, count)
            self._resize(count - len(dead))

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
        goes_on = rate > 0 or every > 0
        self.emits_for = delay + (duration if duration > 0 else math.inf) if goes_on else delay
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
        numbers, ages = np.arange(count), np.zeros(count)
        if count > at_once:  # each has the age that it has come to since its own moment
            ages[at_once:] = np.maximum(now - (numbers[: count - at_once] + (first + 1)) / rate, 0)
        if self.emitter.is_local:
            return self._add(numbers, ages, _ZERO, _ZERO)
        if not any(flight.velocity):
            return self._add(numbers, ages, flight.frame.position, _ZERO)
        velocity = np.array(flight.velocity.to_list())
        origins = flight.frame.position.to_list() - ages[:, None] * velocity
        return self._add(numbers, ages, origins, velocity * inherit)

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
        if blows is not None and "blows" in self._layout:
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
        born = Batch(self.source, self._pace, self._layout, table := self._table[:, start:])
        table.fill(0)
        born.ages[:] = ages
        for name, value in (("positions", positions), ("velocities", velocities)):
            if name in self._layout and (isinstance(value, np.ndarray) or any(value)):
                born.vectors(name)[:] = value
        seeds = (numbers + (_nth(self._stream, self.flight.tick) & SEED_MASK)).astype(np.uint32)
        if "seeds" in self._layout:
            born.seeds[:] = seeds
        born.seeds, self.parents["birth"] = seeds, born
        return born

    def _copy(self, columns: NDArray[np.intp]) -> Batch:
        return Batch(self.source, self._pace, self._layout, self._table[:, columns])

    def _resize(self, count: int) -> None:
        if count > self._store.shape[1]:
            self._store = _table_for(len(self._store), 2 * count)
            self._store[:, : len(self)] = self._table
        self._hold(self._store[:, :count])


def _table_for(rows: int, count: int) -> NDArray[np.float32]:
    """Its rows begin at cache lines, an odd number of those apart, so that none evicts another."""
    width = (count // _LINE + 1 | 1) * _LINE
    room = np.empty(rows * width + _LINE, np.float32)
    return room[-room.ctypes.data // 4 % _LINE :][: rows * width].reshape(rows, width)


@kernel
def _close_up(table: Any, dead: Any, count: int) -> None:
    """The first of the dead gets the first survivor that lies past the new end, and so on."""
    last = count - len(dead)
    holes = 0
    while holes < len(dead) and dead[holes] < last:
        holes += 1
    passed = holes
    for hole in range(holes):
        while passed < len(dead) and dead[passed] == last:
            passed, last = passed + 1, last + 1
        for row in range(len(table)):
            table[row, dead[hole]] = table[row, last]
        last += 1


def _whole(count: float) -> int:
    return math.floor(count + _SLACK)
