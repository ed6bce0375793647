"""The evidence about one instance of one graph: its records, and how it stands now."""

import typing
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..activity import Activity
from ..actor import NEVER, Actor
from ..errors import WireworkError
from ..graph import Graph, _state_of
from ..nested import Nested
from ..nfa import Nfa
from ..statechart import Statechart
from ..trace import Kind, Record

if TYPE_CHECKING:
    from ..crowds.following import CrowdAgent


@dataclass
class Case:
    """`instance` is None for an agent of a kernel, or a graph inside one."""

    graph: type[Graph]
    agent: str
    tick: int
    rate: int
    records: list[Record]  # its own, oldest first
    post: list[Record]  # everybody's `sent` and `posted`
    instance: Any = None
    active: set[str] = field(default_factory=set)  # states, or those that are possible
    timers: dict[str, int] = field(default_factory=dict)  # a recogniser's are `state/timer`
    running: dict[str, int] = field(default_factory=dict)  # the tick of each action's next turn
    stopped: str = ""  # a sentence, if it isn't running
    behind: int = 0  # the ticks that it has lost to pauses. All ticks here are the game's
    is_paused: bool = False

    def last(
        self, kinds: Collection[Kind], nodes: Collection[str], before: int | None = None
    ) -> int:
        """The place of the latest such record, or -1."""
        for place in reversed(range(len(self.records) if before is None else before)):
            if self.records[place].kind in kinds and self.records[place].node in nodes:
                return place
        return -1

    def latest(self, kind: Kind, node: str) -> Record | None:
        """The latest such record."""
        return self.records[place] if (place := self.last([kind], [node])) >= 0 else None

    def time_to(self, tick: int) -> str:
        """`1.5 s (90 ticks)`."""
        ticks = tick - self.tick
        return f"{round(ticks / self.rate, 3):g} s ({ticks} tick{'s' * (ticks != 1)})"


def case_of(subject: "Graph | CrowdAgent", records: Iterable[Record], use: str) -> Case:
    """Raises `WireworkError` if `use` leads to no graph."""
    records, context = list(records), subject.context
    agent, outer = context._agent.name, context._node
    whole = f"{outer}/{use}" if outer and use else outer or use
    own = [each for each in records if each.use == whole and each.agent == agent and each.source]
    post = [each for each in records if each.kind in ("sent", "posted")]
    instance = subject if isinstance(subject, Graph) else subject.single
    graph = type(subject) if isinstance(subject, Graph) else subject.graph
    stopped = ""
    for node in use.split("/") if use else ():
        attribute, graph = inner_graph(graph, node)
        if instance is not None:
            instance, is_going = _inner(instance, node, attribute)
            stopped = stopped or ("" if is_going else f"{node!r} isn't running.")
    own = [each for each in own if each.source == graph.SOURCE]
    clock = context._clock
    case = Case(graph, agent, clock.tick + clock._behind, clock.rate, own, post, instance)
    case.behind, case.is_paused = clock._behind, clock._is_stopped
    if instance is not None:
        _look_at(case, instance)
    elif not use and not isinstance(subject, Graph):
        case.active, case.timers, case.running = subject.active, subject.timers, subject.running
        case.stopped = "The agent has finished." if subject.finished else ""
    case.stopped = stopped or case.stopped
    case.timers, case.running = (
        {name: min(due + case.behind, NEVER) for name, due in table.items()}
        for table in (case.timers, case.running)
    )
    return case


def inner_graph(graph: type[Graph], node: str) -> tuple[str, type[Graph]]:
    """The attribute that holds a node's graph, and its class. Raises `WireworkError`."""
    attribute, annotation = _state_of(graph).get(("nodes", node), ("", None))
    is_nested = issubclass(typing.get_origin(annotation) or object, Nested)
    inner = typing.get_args(annotation)[0] if is_nested else annotation
    if not (isinstance(inner, type) and issubclass(inner, Graph)):
        raise WireworkError(f"{graph.SOURCE} runs no graph at a node {node!r}")
    return attribute, inner


def _inner(host: Graph, node: str, attribute: str) -> tuple[Graph, bool]:
    held = getattr(host, attribute)
    if not isinstance(held, Nested):
        return held, True
    assert isinstance(host, Actor)
    for run in reversed(_runs_of(host)):
        if node in run["_running"]:
            return run.get(attribute, held).graph, True
    return held.graph, node in host._running


def _runs_of(actor: Actor) -> Sequence[dict[str, Any]]:
    """In mid-step one run's attributes have changed places with the graph's, so both count."""
    return [run.attributes for run in actor._runs] if isinstance(actor, Activity) else ()


def _look_at(case: Case, actor: Graph) -> None:
    if not isinstance(actor, Actor):
        return
    case.running = dict(actor._running)
    if actor._outcome is not None:
        case.stopped = f"The graph has ended, as {actor._outcome!r}."
    if isinstance(actor, Nfa):
        case.active = set(actor._possible)
        for state, timers in actor._possible.items():
            case.timers |= {f"{state}/{name}": due for name, due in timers.items()}
    elif isinstance(actor, Statechart):
        own = {"_state": actor._state, "_regions": actor._regions, "_timers": actor._timers}
        for each in (own, *_runs_of(actor)):
            for innermost in (each["_state"], *each["_regions"].values()):
                case.active.update(actor._outline.path[innermost])
            case.timers |= each["_timers"]
            case.running |= each.get("_running", {})
