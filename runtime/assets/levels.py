"""The simpler forms that a model has. Errors are in the model's metres. See docs/detail.md."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .model import Floats, Indices, Model, Part

if TYPE_CHECKING:
    from .rigs import MovingPart


@dataclass(frozen=True, eq=False)
class Collapses:
    """How one mesh's edges close up, as more error is allowed. No vertex ever moves or is made."""

    into: Indices  # for each vertex, the one that takes its place
    vertices: Floats  # the error at which each goes, or infinity
    triangles: Floats  # the same

    def indices_at(self, indices: Indices, error: float) -> Indices:
        """What is left of the mesh's own triangles."""
        heirs = np.where(self.vertices <= error, self.into, np.arange(len(self.into), dtype="u4"))
        while not np.array_equal(further := heirs.take(heirs), heirs):
            heirs = further
        return heirs.take(indices.compress(self.triangles > error, axis=0))


@dataclass(frozen=True, eq=False)
class Level:
    """One that is authored has parts of its own. One that is generated is a cut of collapses."""

    name: str  # as the artist knows it
    error: float = np.inf  # until it is measured, as it isn't in a model with no images
    triangles: int = 0
    cut: float | None = None
    parts: tuple[Part, ...] = ()
    moving: tuple["MovingPart", ...] = ()  # with `fixed`, in place of those of the model's rig
    fixed: tuple[Part, ...] = ()

    @staticmethod
    def of(name: str, model: Model) -> "Level":
        """An authored one, from a model that has the skeleton and the morphs of the full one."""
        moving, fixed = (model.rig.parts, model.rig.fixed) if model.rig else ((), ())
        return Level(name, parts=model.parts, moving=moving, fixed=fixed)

    def model(self, full: Model) -> Model:
        """As a model that takes the full one's poses."""
        parts, moving, fixed, rig = self.parts, self.moving, self.fixed, full.rig
        if self.cut is not None and (detail := full.detail):
            parts = _cut(full.parts, detail.still, self.cut)
            if rig:
                moving = _cut(rig.parts, detail.posed, self.cut)
                fixed = _cut(rig.fixed, detail.posed[len(rig.parts) :], self.cut)
        rig = rig and replace(rig, parts=moving, fixed=fixed, cameras={}, lights={})
        return Model(parts, rig=rig)

    def with_each_part(self, change: Callable[[Any], Any]) -> "Level":
        """See `Model.with_each_part`."""
        groups = {key: (*map(change, getattr(self, key)),) for key in ("parts", "moving", "fixed")}
        return replace(self, **groups)


@dataclass(frozen=True, eq=False)
class Detail:
    """Points and lines have no collapses."""

    levels: tuple[Level, ...] = ()  # finest first, without the full model
    still: tuple[Collapses | None, ...] = ()  # of the model's parts
    posed: tuple[Collapses | None, ...] = ()  # of its rig's parts, and then of the fixed ones
    stops: Floats | None = None  # the cuts that continuous detail goes by, rising


def _cut(parts: tuple[Any, ...], series: tuple[Collapses | None, ...], error: float) -> Any:
    def left(part: Any, own: Collapses) -> Any:
        indices = own.indices_at(part.mesh.indices, error)
        return replace(part, mesh=replace(part.mesh, indices=indices))

    kept = (left(part, own) if own else part for part, own in zip(parts, series, strict=False))
    return tuple(part for part in kept if len(part.mesh.indices))


def with_levels(models: Mapping[int, Model]) -> Model:
    """The first of a file's levels, by their numbers, with the rest as its own, unmeasured."""
    (_, full), *rest = models.items()
    levels = tuple(Level.of(f"LOD{number}", each) for number, each in rest)
    return replace(full, detail=Detail(levels)) if levels else full


def doubts_about(model: Model, wanted: int) -> Iterator[str]:
    """Warnings, for a model whose settings ask for so many generated levels."""
    levels = model.detail.levels if model.detail else ()
    for level in (each for each in levels if each.cut is None and each.parts and model.parts):
        full, own = (Model(each.parts).corners() for each in (model, level))
        sides = np.array([own.min(axis=0) - full.min(axis=0), own.max(axis=0) - full.max(axis=0)])
        if np.abs(sides).max() > np.ptp(full, axis=0).max() / 2:
            yield (
                f"its level {level.name!r} lies {level.error:.3g} m off the full model, so it will "
                "hardly be drawn. Export every level at the same place and size."
            )
    if wanted and not levels:
        yield (
            "no level of detail could be generated: its seams and hard edges hold every vertex. "
            "Shade it smooth, or make the levels in your modelling program."
        )


def triangles_in(parts: tuple[Part, ...]) -> int:
    """With each copy counted."""
    solid = (part for part in parts if part.mesh.indices.shape[1] == 3)
    return sum(len(part.mesh.indices) * len(part.matrices) for part in solid)
