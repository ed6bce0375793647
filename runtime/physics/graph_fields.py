"""One physics graph's fields in one tick, and how their kernels are run over a `Matter`."""

import math
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakSet

import numpy as np
from pyglm import glm

from ..crowds.kernels import Kernel, is_compiling
from ..maths import Quat, Vec3
from ..source_maps import name_nodes
from .fields import Matter
from .graph_kernels import BOX, EVERYWHERE, SPHERE, Bodies, Reach, Space
from .graph_nodes import Region

if TYPE_CHECKING:
    from .graph import Physics

_UNTURNED = Quat()
_WORLD = Space(Vec3(), Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1), is_turned=False)
_UNCOMPILABLE: WeakSet[Kernel[..., None]] = WeakSet()


class Limit(NamedTuple):
    """What a field reaches. Its kernel is given this as a `Reach`."""

    enabled: bool = True
    tag: str = ""
    within: Region | None = None


_NO_LIMIT = Limit()


class ActiveFields:
    """A generated class fills it in anew for each tick."""

    def __init__(self, graph: "Physics") -> None:
        self.graph = graph
        self.gravity: Vec3 | None = None  # of everything alike, in the object's space
        self.is_known = False
        # All graphs' gravities come before any force, since buoyancy needs the final one.
        self.sources = _Source(self, "gravity"), _Source(self, "push")

    def refresh(self) -> None:
        """Has the graph work them out. That is a step of its nodes with memory."""
        self._clear()
        self.is_known = True
        try:
            if not self.graph.finished:
                self.graph._set_fields(self)
        except Exception as error:
            name_nodes(error)
            raise

    def save(self) -> list[list[float] | None]:
        """Only the gravity, if it is known yet: a jump asks for that before the next refresh."""
        return [None if self.gravity is None else self.gravity.to_list()] * self.is_known

    def load(self, saved: list[Vec3 | None]) -> None:
        """Takes what `save` gave."""
        self._clear()
        self.is_known, self.gravity = bool(saved), saved[0] if saved else None

    def _clear(self) -> None:
        self.gravity = None
        for source in self.sources:
            source.kernel, source.limits = None, []

    def replace_gravity(self, kernel: Kernel[..., None], /, **ports: Any) -> None:
        """Has a kernel give some things another gravity."""
        self.sources[0].use(kernel, ports, is_limited=True, reads_velocity=False)

    def add_forces(
        self, kernel: Kernel[..., None], /, *, is_limited: bool, reads_velocity: bool, **ports: Any
    ) -> None:
        """Has a kernel push things. With `is_limited`, each of its fields has a `Limit`."""
        self.sources[1].use(kernel, ports, is_limited, reads_velocity)

    def frame(self) -> tuple[Vec3, Quat]:
        """The pose of the graph's object, in world space."""
        context = self.graph.context
        world: Any = context.world
        return world.frame(context.object)

    def regions(self) -> Iterator[Region]:
        """The volumes of the fields that are on."""
        limits = (limit for source in self.sources for limit in source.limits)
        return iter({id(each.within): each.within for each in limits if each.within}.values())


class _Source:
    """The `FieldSource` for one of a graph's two kernels."""

    def __init__(self, owner: ActiveFields, stage: str) -> None:
        self._owner, self._stage = owner, stage
        self.field_name = f"{stage} {owner.graph.context._agent.name}"
        self.kernel: Kernel[..., None] | None = None
        self.limits: list[Limit] = []  # of the fields that are on
        self._ports: dict[str, Any] = {}
        self._reads_velocity = False

    def use(
        self,
        kernel: Kernel[..., None],
        ports: dict[str, Any],
        is_limited: bool,
        reads_velocity: bool,
    ) -> None:
        limits = [each for each in ports.values() if type(each) is Limit and each.enabled]
        self.limits = limits if is_limited else [*limits, _NO_LIMIT]
        self.kernel = kernel if self.limits else None
        self._ports, self._reads_velocity = ports, reads_velocity

    def prepare(self) -> None:
        if self._stage == "gravity":
            self._owner.refresh()

    @property
    def is_known(self) -> bool:
        return self._owner.is_known

    @property
    def only_gravity(self) -> bool:
        if not self._owner.is_known:
            self._owner.refresh()
        return self.kernel is None

    @property
    def reads_velocity(self) -> bool:
        return not self.only_gravity and self._reads_velocity

    def world_gravity(self) -> Vec3 | None:
        owner = self._owner
        if not owner.is_known:
            owner.refresh()
        if self._stage != "gravity" or owner.gravity is None:
            return None
        gravity = owner.frame()[1] * owner.gravity
        self._require_finite(sum(gravity))
        return gravity

    def apply_fields(self, matter: Matter) -> None:
        if self.only_gravity or not (kernel := self.kernel) or not len(rows := self._rows(matter)):
            return
        written = matter.gravity if self._stage == "gravity" else matter.force
        is_many = len(rows) > matter.most_uncompiled and kernel not in _UNCOMPILABLE
        is_done = is_many and is_compiling() and self._run_compiled(kernel, matter, rows)
        # Machine code divides by zero without a word. Python says which node did.
        if not (is_done and math.isfinite(written.sum())):
            try:
                bodies, ports = self._arguments(matter, rows, memoryview)
                kernel.function(bodies, **ports)
            except Exception as error:
                name_nodes(error)
                raise
            self._require_finite(written.sum())

    def _require_finite(self, total: float) -> None:
        if not math.isfinite(total):
            raise ValueError(
                f"{self._owner.graph.SOURCE}: a field gives a value that isn't finite. "
                "Look for a division by zero"
            )

    def _rows(self, matter: Matter) -> Any:
        tags = {limit.tag for limit in self.limits}
        if "" in tags:
            return np.arange(matter.count)
        mask = matter.tagged(tags.pop())
        for tag in tags:
            mask = mask | matter.tagged(tag)
        return mask.nonzero()[0]

    def _run_compiled(self, kernel: Kernel[..., None], matter: Matter, rows: Any) -> bool:
        from .graph_jit import NumbaError

        bodies, ports = self._arguments(matter, rows, np.asarray)
        try:
            kernel(bodies, **ports)
        except NumbaError as error:
            _UNCOMPILABLE.add(kernel)
            warnings.warn(
                f"{self._owner.graph.SOURCE}: numba can't compile its fields, so they run body by "
                f"body in Python, which is slow. {error}",
                RuntimeWarning,
                stacklevel=1,
            )
            return False
        return True

    def _arguments(self, matter: Matter, rows: Any, view: Any) -> tuple[Bodies, dict[str, Any]]:
        """Python reads a memoryview's items much faster than an array's, and gets plain floats."""
        arrays = matter.position, matter.velocity, matter.mass, matter.radius
        bodies = Bodies(
            *map(view, (rows, *arrays, matter.gravity, matter.force)),
            space=_space(*self._owner.frame()),  # pyright: ignore[reportCallIssue]
            time=self._owner.graph.context.time,  # pyright: ignore[reportCallIssue]
        )
        return bodies, {
            name: _reach(each, matter, view) if type(each) is Limit else each
            for name, each in self._ports.items()
        }


def _space(origin: Vec3, rotation: Quat) -> Space:
    if rotation == _UNTURNED:
        return Space(origin, _WORLD.x, _WORLD.y, _WORLD.z, is_turned=False)
    x, y, z = map(Vec3, glm.mat3_cast(rotation))
    return Space(origin, x, y, z, is_turned=True)


def _reach(limit: Limit, matter: Matter, view: Any) -> Reach:
    mask = view(matter.tagged(limit.tag) if limit.enabled else np.zeros(matter.count, np.bool_))
    if (region := limit.within) is None:
        return Reach(mask, EVERYWHERE, _WORLD, _WORLD.origin, 0.0)
    shape, space = (
        SPHERE if region.shape == "sphere" else BOX,
        _space(region.center, region.rotation),
    )
    return Reach(mask, shape, space, region.size / 2, float(region.soft))
