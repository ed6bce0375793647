"""Works out a graph's frame at each tier, with the effects that it is given."""

import itertools
from typing import NamedTuple

from ....graphs.diagnostics import Location
from ...expressions.form import Expr, reads
from ...units import Job, Unit
from .effects import lit_target, merge
from .outline import Outline
from .schedule import Schedule, schedule_of
from .sequence import Complain, Sequence, sequence
from .tasks import Task, Tasks, Version, task_name
from .tiers import Tier, tiers_of


class SortedFrame(NamedTuple):
    """All that there is to emit for one tier."""

    tasks: Tasks
    sequence: Sequence
    results: dict[str, Expr]
    outputs: Task
    schedule: Schedule
    scene: "SortedFrame | None" = None  # what `Frame.redraw` runs. Its one result is the target


def frames_of(job: Job, outline: Outline, effects: list[Unit]) -> list[SortedFrame]:
    """Best first. It is incomplete if a fault has been reported."""
    tiers = tiers_of([outline, *(effect.outline for effect in effects if effect.outline)])
    return [frame for tier in tiers if (frame := _frame(job, outline, effects, tier))]


def _frame(job: Job, outline: Outline, effects: list[Unit], tier: Tier) -> SortedFrame | None:
    def complain(name: str, text: str) -> None:
        node = name.partition("/")[0]
        location: Location = ("nodes", node) if node in job.graph.nodes else ("outputs",)
        job.report.error(location, text if name == node else f"in {name!r}: {text}")

    tasks, left_out = Tasks(tier), dict[str, str]()
    results, outputs = tasks.add(outline)
    frame = sequence(tasks, outputs, complain)
    if frame and effects:
        left_out = merge(tasks, frame, outputs, effects)
        frame = sequence(tasks, outputs, complain) if tasks.joined else frame
    if frame is None:
        return None
    whole = SortedFrame(tasks, frame, results, outputs, schedule_of(tasks, frame, tier, left_out))
    if "screen" in results and any(tasks.parts[turn.name].redraws for turn in frame.turns):
        return whole._replace(scene=_scene_of(whole, complain))
    return whole


def _scene_of(whole: SortedFrame, complain: Complain) -> SortedFrame | None:
    """The part of a frame that leads to the lit target, short of its overlays."""
    tasks = whole.tasks
    if not (target := lit_target(tasks, whole.sequence)):
        return None
    passes = whole.sequence.drawing_on(tasks, target)
    shown = itertools.takewhile(lambda name: tasks.parts[name].layer != "overlay", passes)
    holder = tasks.targets[target]
    makers = {task_name(each.name, each.port) for each in reads(holder) if each.scope == "node"}
    reader = Task("value", "outputs", reads=makers, uses=[Version(target, frozenset(shown))])
    frame = sequence(tasks, reader, complain)
    return frame and SortedFrame(tasks, frame, {"target": holder}, reader, whole.schedule)
