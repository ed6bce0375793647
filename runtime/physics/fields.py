"""The fields of a game's physics graphs, and the arrays through which they act on things."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..crowds.kernels import is_compiling
from ..maths import Vec3
from ..systems import System

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

Doubles = NDArray[np.float64]
Mask = NDArray[np.bool_]

EARTH_GRAVITY = Vec3(0, -9.81, 0)
# Up to so many things, kernels run as plain Python, since numba takes seconds to start.
MOST_UNCOMPILED = 64


class Tagged(Protocol):
    """An object, or what stands for many things that are alike."""

    @property
    def path(self) -> str:
        """For messages."""
        ...

    @property
    def tags(self) -> tuple[str, ...]:
        """As an object's."""
        ...


class Matter:
    """Things that fields act on: a row of each array for each. All are in world space.

    Its owner makes a new one whenever things come or go, and fills in all but the last two arrays.
    """

    def __init__(self, things: Sequence[Tagged], counts: Sequence[int] | None = None) -> None:
        """Each thing stands for one row, or for as many as `counts` gives it."""
        self._things = things
        self._counts = (
            np.ones(len(things), np.intp) if counts is None else np.array(counts, np.intp)
        )
        self._masks: dict[str, Mask] = {}
        self.most_uncompiled = MOST_UNCOMPILED
        self.count = count = int(self._counts.sum())
        self.position: Doubles = np.zeros((count, 3))
        self.velocity: Doubles = np.zeros((count, 3))
        self.mass: Doubles = np.ones(count)  # above 0
        self.radius: Doubles = np.zeros(count)  # of the sphere that has its volume
        self.height: Doubles = np.zeros(count)  # of a character, and 0 for anything else
        self.pace: Doubles = np.zeros((count, 3))  # the part of `velocity` that is its own walking
        self.force: Doubles = np.zeros((count, 3))  # in newtons, without its weight: fields add
        self.gravity: Doubles = np.zeros((count, 3))  # an acceleration: fields overwrite

    def tagged(self, tag: str) -> Mask:
        """Which rows have a tag. All have the empty one. Read-only."""
        if tag not in self._masks:
            chosen = np.array([not tag or tag in thing.tags for thing in self._things], np.bool_)
            self._masks[tag] = chosen.repeat(self._counts)
        return self._masks[tag]

    def run(self, kernel: Any, *arguments: Any) -> Any:
        """Calls a `@kernel`: as machine code for many things, and as plain Python for a few."""
        if self.count > self.most_uncompiled and is_compiling():
            return kernel(*arguments)
        # Python reads a memoryview's items much faster than an array's, and gets plain numbers.
        return kernel.function(*[a.data if type(a) is np.ndarray else a for a in arguments])


class FieldSource(Protocol):
    """A running physics graph that has fields, or the scene's water."""

    @property
    def field_name(self) -> str:
        """Its path. Sources act in the order of these, so that a restore changes nothing."""
        ...

    @property
    def is_known(self) -> bool:
        """Whether the rest can be asked with no change to the game, as presentation must ask."""
        ...

    @property
    def only_gravity(self) -> bool:
        """Whether `world_gravity` says all, so that `apply_fields` need not be called."""
        ...

    @property
    def reads_velocity(self) -> bool:
        """Whether a force depends on `Matter.velocity`. If so, `apply_fields` is called twice."""
        ...

    def prepare(self) -> None:
        """Works out its fields for this tick, once the other graphs have run."""

    def world_gravity(self) -> Vec3 | None:
        """The gravity that it gives everything alike, if any. Limited ones then replace that."""

    def apply_fields(self, matter: Matter) -> None:
        """Adds to `matter.force`, and overwrites `matter.gravity` where a limited one reaches.

        It changes nothing else, its own state included: it may be called several times in a tick.
        """


class Fields(System):
    """The physics graphs that act now. Point masses and rigid bodies ask it for their forces."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.sources: list[FieldSource] = []

    def add(self, source: FieldSource) -> None:
        """Has a graph's fields act, in place of those of any other graph with its path."""
        others = [each for each in self.sources if each.field_name != source.field_name]
        self.sources = sorted([*others, source], key=lambda each: each.field_name)

    def remove(self, source: FieldSource) -> None:
        """Undoes `add`, if there is anything to undo."""
        self.sources = [each for each in self.sources if each is not source]

    def step(self) -> None:
        """See `System`."""
        for source in self.sources:
            source.prepare()

    def gravity(self) -> Vec3:
        """What it is wherever no limited gravity reaches."""
        given = (each.world_gravity() for each in reversed(self.sources))
        return next((each for each in given if each is not None), EARTH_GRAVITY)

    def gravity_on(self, thing: Tagged, position: Vec3) -> Vec3:
        """What it is for one thing, limited gravities included."""
        matter = Matter([thing])
        matter.position[0] = position.to_list()
        self._evaluate(matter, self.sources, self.gravity().to_list())
        return Vec3(matter.gravity[0].tolist())

    def uniform_gravity(self) -> Vec3 | None:
        """The gravity, if it is the same for everything and there is no other field."""
        return self.gravity() if all(each.only_gravity for each in self.sources) else None

    def apply(self, matter: Matter) -> None:
        """Writes `matter.gravity` and `matter.force`, to be held constant through this tick.

        Where a force depends on velocity, that is its mean over the tick. So a drag of any
        strength, typed or built in, slows a thing down and never throws it back.
        """
        sources = [each for each in self.sources if not each.only_gravity]
        gravity = self.gravity().to_list()
        self._evaluate(matter, sources, gravity)
        if not any(each.reads_velocity for each in sources):
            return
        from . import damping

        seconds = 1 / self.world._clock.rate
        velocity, shares = matter.velocity, np.empty(matter.count)
        first, trial = np.empty_like(velocity), np.empty_like(velocity)
        arrays = matter.force, matter.gravity, matter.mass, first, shares
        matter.run(damping.nudge, *arrays, velocity, trial, seconds)
        matter.velocity = trial
        try:
            self._evaluate(matter, sources, gravity)
        finally:
            matter.velocity = velocity
        matter.run(damping.average, *arrays)

    def _evaluate(self, matter: Matter, sources: list[FieldSource], gravity: list[float]) -> None:
        matter.force.fill(0)
        for axis in range(3):
            matter.gravity[:, axis] = gravity[axis]
        for source in sources:
            source.apply_fields(matter)


def radius_of(volume: float) -> float:
    """What `Matter.radius` is for a thing of some volume."""
    return (0.75 * volume / math.pi) ** (1 / 3)
