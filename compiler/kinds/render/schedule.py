"""What the compiler decided about a frame, as data."""

from dataclasses import dataclass
from typing import NamedTuple

from .effects import guarded
from .sequence import Sequence, needed, passes_behind
from .tasks import Tasks
from .tiers import Tier


class Row(NamedTuple):
    """A pass or a tree, in its turn."""

    name: str  # a path, such as `bloom/blur`, inside a subgraph or an effect
    type: str
    depth: int  # how many trees it is in
    is_tree: bool
    is_fixed: bool
    target: str  # what it draws on, if it doesn't make an image of its own
    rule: int  # the sorting rule that decided its place, or 0
    reason: str


@dataclass(frozen=True)
class Schedule:
    """The passes of one tier, in order, and why each of the others doesn't run."""

    tier: Tier
    rows: tuple[Row, ...]
    culled: dict[str, str]


def schedule_of(tasks: Tasks, frame: Sequence, tier: Tier, left_out: dict[str, str]) -> Schedule:
    """Describes a sorted frame. `left_out` is about whole effects."""
    rows = []
    guards = guarded(tasks, frame.tasks)
    for name, depth, rule, why in frame.turns:
        reason = why + ", and runs only while its objects are in view" * (name in guards)
        part, task = tasks.parts[name], tasks.tasks.get(name)
        if part.role != "off":
            shape = part.bound.type.name, depth, part.role == "tree", part.is_fixed
            rows.append(Row(name, *shape, task.target if task else "", rule, reason))
    running = {row.name for row in rows}
    idle = (
        name
        for name, part in sorted(tasks.parts.items())
        if name not in running and part.role not in ("value", "quality")
    )
    needs = passes_behind(tasks)
    unchosen = {
        name: node
        for node, task in tasks.alternatives.items()
        for name in needed(tasks, task.sources)
    }
    culled = {name: why for name in idle if (why := _why(tasks, name, needs, unchosen))}
    return Schedule(tier, tuple(rows), culled | left_out)


def _why(
    tasks: Tasks, name: str, needs: dict[str, frozenset[str]], unchosen: dict[str, str]
) -> str:
    part, task = tasks.parts[name], tasks.tasks.get(name)
    if part.role == "off":
        return "it is switched off"
    if name in tasks.dropped:
        return tasks.dropped[name]
    if task is None:
        return "none of its children runs"
    if part.is_spare and part.layer and not task.target:
        return "its tree is switched off, and no other gives it a target"
    if name in unchosen:
        return f"{unchosen[name]!r} takes another alternative at this quality"
    if readers := sorted(each for each in needs if name in needs[each] and each in tasks.parts):
        return f"it feeds only {', '.join(map(repr, readers))}, which no output needs"
    if task.target:
        return f"nothing reads {task.target!r} after it has drawn"
    return "no output needs its result"
