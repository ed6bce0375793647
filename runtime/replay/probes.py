"""How a witness reads a graph or a crowd: quickly, to see if it has changed, and then in full."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..activity import Activity
from ..actor import Actor
from ..behavior import BehaviorTree
from ..blackboard import Shared
from ..graph import Graph, _state_of
from ..maths import Color, Vec2, Vec3
from ..nested import Nested
from ..scene_crowds import SceneCrowd

if TYPE_CHECKING:
    from ..game import Game

CHECKSUM = "checksum"  # ends the name of a value that stands for many
COUNT = "agents in"  # and this begins one

Fields = Iterable[tuple[str, Any]]


@dataclass(slots=True, eq=False)
class Probe:
    """`read(target)` gives other items whenever `tell` would give other values."""

    subject: str
    target: Any
    read: Callable[[Any], Iterable[Any]]
    tell: Callable[[Any, tuple[Any, ...]], Fields]  # is given the target, and the items
    # The instances whose running can change it, as `Agent.ran` has them. With none, anything.
    nodes: Sequence[str] = ()
    last: tuple[Any, ...] | None = None


def named(names: Sequence[str]) -> Callable[[Any, tuple[Any, ...]], Fields]:
    """A `tell` for items that are the values themselves."""
    return lambda _, items: zip(names, items, strict=False)


def graph_probes(subject: str, top: Actor, way: str = "", host: str | None = "") -> Iterator[Probe]:
    """`way` leads to a subgraph. It is followed at each look, since a start makes a new one."""
    reach = operator.attrgetter(way.removesuffix(".")) if way else lambda graph: graph
    graph: Graph = reach(top)
    # A calm tree ticks its leaves without telling `Agent.ran`.
    node = graph.context._node if isinstance(graph, Actor) else host
    node = None if isinstance(graph, BehaviorTree) else node
    per_run = getattr(graph, "PER_RUN", ())
    variables: dict[str, str] = {}
    for (section, name), (attribute, _) in _state_of(type(graph)).items():
        if section == "variables":
            if not isinstance(getattr(type(graph), attribute, None), Shared):
                variables[name] = way + attribute
        elif isinstance(inner := getattr(graph, attribute), Graph) and attribute not in per_run:
            onward = f"{way}{attribute}.{'graph.' if isinstance(inner, Nested) else ''}"
            yield from graph_probes(f"{subject}/{name}", top, onward, node)
    nodes = () if node is None or host is None else list({node, host})
    # Most graphs need only one probe, which is read in half the time of two.
    is_joined = isinstance(graph, Actor) and nodes == [graph.context._node]
    if variables and not is_joined:
        # With a second name, `attrgetter` gives a tuple. A subgraph's host sets its inputs.
        read = operator.attrgetter(*variables.values(), "__class__")
        yield Probe(subject, top, read, named(list(variables)), nodes)
        variables = {}
    if not isinstance(graph, Actor):
        return

    def tell(top: Actor, items: tuple[Any, ...]) -> Fields:
        actor = reach(top)
        yield from zip(variables, items, strict=False)
        yield from (
            ("states", actor.states),
            ("running", actor.running),
            ("outcome", actor.outcome),
        )

    def own(*attributes: str) -> list[str]:
        return [way + each for each in attributes if hasattr(graph, each)]

    signs = operator.attrgetter(
        *variables.values(), *own("_state", "_regions", "_outcome", "_last", "__class__")
    )
    # Of a table, only the keys are read.
    kept = ["_runs"] if isinstance(graph, Activity) else ["_running", "_places", "_possible"]
    first, *others = map(operator.attrgetter, own(*kept))

    def read_runs(top: Actor) -> tuple[Any, ...]:
        return *signs(top), *map(_run_signs, first(top))

    def read_tables(top: Actor) -> tuple[Any, ...]:
        items = signs(top) + tuple(first(top))
        return (*items, *(tuple(each(top)) for each in others)) if others else items

    read_all = read_runs if isinstance(graph, Activity) else read_tables
    yield Probe(subject, top, read_all, tell, [graph.context._node])


def _run_signs(run: Any) -> tuple[Any, ...]:
    own = run.attributes
    return run.trigger, own["_state"], *own["_running"], *own["_regions"].values()


def crowd_probes(subject: str, crowd: SceneCrowd) -> Iterator[Probe]:
    """A crowd is too large to keep, so it is told of by counts and by checksums."""
    graph: Any = crowd.graph
    children = graph._OUTLINE.children
    leaves = [state.id or name for name, state in graph.STATES.items() if not children[name]]
    variables = {
        name: attribute
        for (section, name), (attribute, kind) in _state_of(graph).items()
        if section == "variables" and kind in (bool, int, float, Vec2, Vec3, Color)
        if not isinstance(getattr(graph, attribute, None), Shared)
    }

    def read(crowd: SceneCrowd) -> Iterator[Any]:
        agents = crowd.agents
        yield from (int(np.count_nonzero(agents.is_in(each))) for each in leaves)
        yield from (_checksum(agents[each]) for each in variables.values())
        yield _checksum(crowd.bodies())

    names = [f"{COUNT} {each}" for each in leaves]
    names += [f"{each} {CHECKSUM}" for each in (*variables, "bodies")]
    yield Probe(subject, crowd, read, named(names))


def swarm_probe(subject: str, game: "Game") -> Probe:
    """The point masses of a swarm are no objects, so they have no cells."""

    def read(game: "Game") -> Sequence[tuple[str, int]]:
        if (masses := game.world._masses()) is None:
            return ()
        masses.settle()
        table = masses._table
        return [
            (group.path, _checksum(table.state.position[table.rows(rank)]))
            for rank, group in enumerate(table.groups)
            if group.owner.part is group.part  # or else it is one object's
        ]

    def tell(_: object, sums: tuple[Any, ...]) -> Fields:
        return ((f"{path} positions {CHECKSUM}", value) for path, value in sums)

    return Probe(subject, game, read, tell)


def _checksum(column: Any) -> int:
    """A sum of bits, which is several times as quick as a CRC."""
    return int(column.view(f"u{column.itemsize}").sum(dtype=np.uint64))
