"""Works out a graph's frame at each tier, with the effects that it is given."""

import dataclasses
import itertools
from typing import NamedTuple

from ....graphs.diagnostics import Location
from ....runtime.render import Objects
from ...expressions.form import Const, Expr, reads
from ...units import Job, Unit
from .effects import lit_target, merge
from .outline import Outline
from .schedule import Schedule, schedule_of
from .sequence import Complain, Sequence, needed, sequence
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
    narrowings: tuple[Expr, ...] = ()  # the queries that narrow all others
    leading: int = 0  # how many of its first tasks give those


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
    queries, reader = tasks.read(outline.narrowings if "screen" in results else [])
    narrowings = tuple(e for e in queries if not (isinstance(e, Const) and e.value == Objects()))
    if (first := _leading(tasks, reader, complain)) is None:
        return None
    frame = sequence(tasks, outputs, complain)
    if frame and effects:
        left_out = merge(tasks, frame, outputs, effects)
        frame = sequence(tasks, outputs, complain) if tasks.joined else frame
    if frame is None:
        return None
    turns = [*first.turns, *(turn for turn in frame.turns if turn.name not in first.tasks)]
    frame = Sequence(turns, list(dict.fromkeys(first.tasks + frame.tasks)))
    outputs = dataclasses.replace(outputs, reads=outputs.reads | reader.reads)
    schedule = schedule_of(tasks, frame, tier, left_out)
    whole = SortedFrame(
        tasks, frame, results, outputs, schedule, None, narrowings, len(first.tasks)
    )
    if "screen" in results and any(tasks.parts[turn.name].redraws for turn in frame.turns):
        return whole._replace(scene=_scene_of(whole, complain))
    return whole


def _leading(tasks: Tasks, reader: Task, complain: Complain) -> Sequence | None:
    """What gives a pipeline's `objects`, which comes before all else."""
    if not reader.sources:
        return Sequence([], [])
    for name in sorted(needed(tasks, reader.sources)):
        if tasks.tasks[name].target or (name in tasks.parts and tasks.parts[name].parent):
            why = "draws on a target" if tasks.tasks[name].target else "is in a tree"
            advice = "Wire that query to the `objects` of single passes instead."
            complain(name, f"it {why}, but the output `objects` needs it before any pass. {advice}")
            return None
    first = sequence(tasks, reader, complain)
    reason = "it leads to the output `objects`, which narrows every pass"
    return first and first._replace(turns=[e._replace(rule=1, reason=reason) for e in first.turns])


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
