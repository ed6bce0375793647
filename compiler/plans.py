"""A frame's plan as data. The compiled graph runs on a device that only counts, with no GPU."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..graphs import GraphError
from ..runtime.render import Capabilities, Cost, Frame, Quality, Stage
from ..runtime.render.device import Device
from ..runtime.render.memory import Size
from ..runtime.render.mistakes import wrong_inputs_explained
from ..runtime.render.stand_ins import run_pipeline
from ..runtime.world import Light, View
from .frames import load_frame
from .kinds.render.schedule import Row
from .loading import graph_path, scene_game
from .places import root_of
from .report import Problem
from .settings_module import check_pipeline

DESKTOP = Capabilities()
_MIB = 2**20


class Allocation(NamedTuple):
    """One image in memory, and the nodes that have it in turn."""

    form: str  # such as `640x360 color16 x4`
    bytes: int
    users: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """What one frame does. Printing it gives a table.

    Attributes:
        rows: The trees and passes in the order in which they run, each with the reason.
        culled: Why each of the other passes doesn't run.
        images: What is allocated.
        costs: What each pass asks for and binds. Models count as one draw's binds for each pass.
    """

    rows: tuple[Row, ...]
    culled: dict[str, str]
    images: tuple[Allocation, ...]
    costs: dict[str, Cost]

    @property
    def order(self) -> list[str]:
        """The passes that run."""
        return [row.name for row in self.rows if not row.is_tree]

    @property
    def memory(self) -> int:
        """The most bytes that the images take at once, in each frame after the first."""
        return sum(image.bytes for image in self.images)

    @property
    def memory_unshared(self) -> int:
        """The bytes that they would take if no two passes shared one."""
        return sum(image.bytes * len(image.users) for image in self.images)

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        names = ["  " * row.depth + row.name for row in self.rows]
        width, types = (
            max(map(len, names), default=0),
            max((len(r.type) for r in self.rows), default=0),
        )
        yield "Order"
        for name, row in zip(names, self.rows, strict=True):
            rule = f"rule {row.rule}: " if row.rule else ""
            yield f"  {name:{width}}  {row.type:{types}}  {rule}{row.reason}"
        if self.culled:
            yield "Culled"
            yield from (f"  {name}: {why}" for name, why in self.culled.items())
        yield (
            f"Memory: {self.memory / _MIB:.1f} MiB, "
            f"or {self.memory_unshared / _MIB:.1f} MiB without sharing"
        )
        for form, size, users in self.images:
            yield f"  {form:24} {size / _MIB:6.1f} MiB  {', '.join(users)}"


def plan(
    pipeline: str | PathLike[str],
    *,
    scene: str | PathLike[str] | None = None,
    size: Size = (1280, 720),
    quality: Quality = "high",
    device: Capabilities = DESKTOP,
    _stubs: Mapping[str, Sequence[str]] | None = None,
) -> Plan:
    """The plan of a pipeline's frame. Raises `GraphError`.

    Args:
        pipeline: A render graph with an output `screen`.
        scene: Gives the effects, the camera and the lights. With none there is one sun.
        size: The picture's width and height.
        quality: The best tier that the player wants.
        device: What the device can do.
    """
    source, objects = graph_path(pipeline), graph_path(scene) if scene else None
    graph, unit = load_frame(source, objects, stubs=_stubs)
    try:
        check_pipeline(unit)
    except Problem as problem:
        raise GraphError.at(source, str(problem)) from None
    counter, draw, view = Device(device), graph(), _view_of(objects, graph)
    counter.check_size(size, "the picture")
    stage = Stage(counter, root_of(objects or source), view, size[0] / size[1])
    frame = Frame(counter, stage, size, 0.0, quality)
    for _ in range(2):  # the first frame bakes, and has no last frame
        counter.begin_frame()
        with wrong_inputs_explained(counter.ledger):
            run_pipeline(draw, frame)
        counter.end_frame()
    schedule = next(s for s in unit.schedules if frame.allows(s.tier.quality, *s.tier.needs))
    images = [Allocation(str(i.form), i.form.bytes, tuple(i.users)) for i in counter.pool.images]
    costs = counter.ledger.costs
    untimed = {name: dataclasses.replace(costs[name], seconds=0.0) for name in costs if name}
    return Plan(schedule.rows, schedule.culled, tuple(images), untimed)


def _view_of(scene: Path | None, pipeline: Any) -> View:
    if scene is None:
        return View(None, [(Light("sun"), np.eye(4, dtype=np.float32))], {})
    return dataclasses.replace(scene_game(scene, pipeline).view(), models={})
