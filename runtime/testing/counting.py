"""Counts a frame's draws, triangles and memory with no GPU, in the batches that one would get."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ..render import Capabilities, Cost, Frame, Quality, Size, Stage
from ..render.device import Device
from ..render.drawing import KINDS, Drawing, Job
from ..render.mistakes import wrong_inputs_explained
from ..render.stand_ins import run_pipeline
from ..world import View


class Bill(NamedTuple):
    """What one frame takes."""

    draws: int
    triangles: int
    memory: int  # bytes of the passes' images
    passes: dict[str, Cost]


def bill_of(
    pipeline: Callable[[Frame], Any], folder: Path, view: View, size: Size, quality: Quality
) -> Bill:
    """Of a frame after the first, which bakes."""
    device = _CountingDevice(Capabilities())
    device.check_size(size, "the picture")
    for _ in range(2):
        device.begin_frame()
        stage = Stage(device, folder, view, size[0] / size[1], _drawing=_CountedDrawing)
        with wrong_inputs_explained(device.ledger):
            run_pipeline(pipeline, Frame(device, stage, size, view.time, quality))
        device.end_frame()
    passes = {name: cost for name, cost in device.ledger.costs.items() if name}
    total = sum(passes.values(), Cost())
    return Bill(total.draws, total.triangles, device.pool.bytes, passes)


class _Nothing:
    """Takes the uploads that OpenGL would."""

    def __getattr__(self, name: str) -> "_Nothing":
        return self

    def __call__(self, *arguments: object, **options: object) -> "_Nothing":
        return self


class _CountingDevice(Device):
    gl = set_anisotropy = set_wrap = _Nothing()


class _CountedDrawing(Drawing):
    @property
    def is_plan(self) -> bool:
        return False

    def draw(self, job: Job) -> None:
        for blended in KINDS[job.parts]:
            for batch in self.batches(job, blended):
                cost, ranges = (
                    self.shelf.device.ledger.current,
                    batch.triangles and batch.triangles.ranges,
                )
                cost.draws += len(ranges) if ranges else bool(batch.each)
                cost.triangles += (
                    batch.instances * batch.each * (batch.part.source.mesh.indices.shape[1] == 3)
                )
