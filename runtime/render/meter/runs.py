"""Draws some views again and again with some steps off, each time from the same start."""

import dataclasses
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ...errors import WireworkError
from ...graph import Graph
from ...world import View
from ..costs import Cost
from ..device import Device
from ..renderer import Renderer
from .readings import Pixels

FRAME = 1 / 60  # between the views of a path that have no times of their own
STRIDE = 0.1  # of the game's seconds, between the frames in which a fade ends
MOST_LEAD = 12  # some pipelines never settle
TIMED_SECONDS, MOST_TIMED = 0.03, 4  # for a still view in one run
# These are off for its frames. Waiting after each pass would hide what is gained by not waiting.
_SWITCHES = "timed", "skips_unchanged", "loads_in_background"

Seen = Callable[[int, Pixels], None]


class Sample(NamedTuple):
    """One frame, until the device had finished it."""

    seconds: float
    costs: dict[str, Cost]


class Course:
    """The views, and how to draw them. Its generators yield after each frame.

    Attributes:
        steps: The nodes that have had a step, in order.
        quiet: The nodes that have run and drawn nothing.
        busy: For each set of steps that has been off, the nodes whose steps changed anything.
    """

    def __init__(self, renderer: Renderer, views: Sequence[View], *, moving: bool) -> None:
        self.renderer, self.views = renderer, _in_time(views) if moving else list(views)
        self.steps: dict[str, None] = {}
        self.quiet: set[str] = set()
        self.busy: dict[frozenset[str], set[str]] = {}
        self._moving, self._quality = moving, ""
        self._start: tuple[Graph, dict[str, Any]] | None = None
        self._leads = [1] * len(self.views)  # the frames that each view takes to settle

    def warm_up(self, off: frozenset[str]) -> Iterator[None]:
        """Has every shader compiled, model loaded and bake made, and finds how long fades take."""
        if off in self.busy:
            return
        for number, view in enumerate(self.views):
            era = self._start_afresh()
            for count in range(1, MOST_LEAD + 1):
                self._draw(view, off, era, (count - 1) * STRIDE)
                yield
                if self.renderer._watch.is_settled:
                    break
                self._leads[number] = max(self._leads[number], min(count + 1, MOST_LEAD))

    def run(
        self, off: frozenset[str], into: list[list[Sample]], seen: Seen | None
    ) -> Iterator[None]:
        """Adds samples for each view. Every run's pictures come after the same frames."""
        era, later = None, 0.0
        for number, view in enumerate(self.views):
            if not self._moving or not number:
                era = self._start_afresh()
                for count in range(self._leads[number]):
                    self._draw(view, off, era, later := count * STRIDE)
                    yield
            spent = 0.0
            for count in range(1 if self._moving else MOST_TIMED):
                into[number].append(sample := self._draw(view, off, era, later))
                if seen and not count:
                    seen(number, self.renderer.read())
                yield
                if (spent := spent + sample.seconds) > TIMED_SECONDS:
                    break

    def _start_afresh(self) -> object:
        """A new era, in which neither a step nor a pass remembers an earlier frame."""
        _forget_frames(self.renderer._device)
        if isinstance(pipeline := self.renderer.pipeline, Graph) and pipeline._remembers():
            if not self._start or self._start[0] is not pipeline:  # a level may bring another
                self._start = pipeline, pipeline.snapshot()
            pipeline.restore(self._start[1])
        return object()

    def _draw(self, view: View, off: frozenset[str], era: object, later: float) -> Sample:
        renderer = self.renderer
        view = dataclasses.replace(view, era=era, time=view.time + later)
        before = {name: getattr(renderer, name) for name in (*_SWITCHES, "skipped")}
        vars(renderer).update(dict.fromkeys(_SWITCHES, False), skipped=off)
        (device := renderer._device).lifts_budget = True
        try:
            self._wait()
            start = time.perf_counter()
            renderer.draw(view)
            self._wait()
            seconds = time.perf_counter() - start
        finally:
            vars(renderer).update(before)
            device.lifts_budget = False
        self._quality = self._quality or renderer.quality_in_use
        if renderer.quality_in_use != self._quality:
            raise WireworkError(
                f"the renderer fell back to {renderer.quality_in_use} quality for some frames, so "
                f"they can't be compared. Measure at that quality. It was because {renderer.fault}"
            )
        self.steps.update(dict.fromkeys(renderer.steps))
        self.busy.setdefault(off, set()).update(renderer._watch.steps)
        self.quiet.update(n for n, cost in renderer.costs.items() if not cost.draws + cost.bytes)
        return Sample(seconds, renderer.costs)

    def _wait(self) -> None:
        with self.renderer._device.current():
            self.renderer._device.gl.finish()


def _in_time(views: Sequence[View]) -> list[View]:
    if len({each.time for each in views}) > 1:
        return list(views)
    return [dataclasses.replace(e, time=e.time + n * FRAME) for n, e in enumerate(views)]


def _forget_frames(device: Device) -> None:
    for key, (kept, _) in device._kept.items():
        if key == "next shift" or (isinstance(key, tuple) and key[:1] == ("last frame",)):
            kept.clear()
