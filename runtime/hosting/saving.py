"""A host's graphs as plain data, and the way back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..actor import Actor
from ..errors import SnapshotError
from ..events import Event
from ..graph import SNAPSHOT_FORMAT, Graph, check_format
from ..jobs import SavedJobs
from ..plain_data import from_plain, to_plain
from ..scene_variables import KeptBoard
from .game import Boards, HostedGame, Member
from .values import typed

Values = dict[str, Any]


@dataclass
class Saved:
    """A snapshot, with its outline checked."""

    seed: int
    tick_rate: int
    clock: tuple[int, float]
    count: int
    members: dict[str, Member]
    graphs: dict[str, Values]
    variables: Values
    squads: dict[str, Values]
    agents: dict[str, Values]
    events: list[tuple[str, str, str, Values]]
    jobs: SavedJobs


def snapshot_of(game: HostedGame) -> Values:
    """Raises `SnapshotError` if a node holds what is not plain data."""
    return {
        "format": SNAPSHOT_FORMAT,
        "seed": game.seed,
        "tick_rate": game.clock.rate,
        "clock": [game.clock.tick, game.clock.remainder],
        "count": game.count,
        "members": {name: to_plain(list(each), name) for name, each in game.members.items()},
        "graphs": {name: graph.snapshot() for name, graph in game.graphs.items()},
        **values_on(game.boards),
        "events": [to_plain(list(event), "an event") for event in game._pending],
        "jobs": to_plain(game._jobs.save(), "the jobs"),
    }


def values_on(boards: Boards) -> Values:
    """The shared variables, as a snapshot has them."""
    return {
        "variables": boards.game._save("the game's variables"),
        "squads": {name: each._save(f"squad {name!r}") for name, each in boards.squads.items()},
        "agents": {path: each._save(path) for path, each in boards.agents.items()},
    }


def read(snapshot: Mapping[str, Any]) -> Saved:
    """Raises `SnapshotError`."""
    check_format(snapshot)
    if "members" not in snapshot:
        raise SnapshotError("this is not a runner's snapshot, but a game's or one graph's")
    saved: Saved = from_plain(snapshot, Saved, "the snapshot")
    if saved.members.keys() != saved.graphs.keys():
        raise SnapshotError("the snapshot is damaged: it lacks the state of one of its graphs")
    return saved


def restore(game: HostedGame, saved: Saved) -> None:
    """Changes nothing unless all fits. No graph runs an action."""
    if saved.tick_rate != game.clock.rate:
        rates = f"{saved.tick_rate}, and the runner's is {game.clock.rate}"
        raise SnapshotError(f"the snapshot's tick rate is {rates}")
    boards, graphs, changes = Boards(), {}, []
    for name, member in sorted(saved.members.items(), key=lambda each: each[1].rank):
        graph = dormant(game.classes[member.source], game.context_of(name, member, boards), member)
        graph.context._agent.seed = saved.seed
        graphs[name] = member, graph
        changes += graph._plan_restore(saved.graphs[name])
    if misfits := adopt(boards, vars(saved)):
        raise SnapshotError(f"the saved variable {misfits[0]!r} no longer fits its type")
    game.seed, game.count = saved.seed, saved.count
    game.clock.tick, game.clock.remainder = saved.clock
    game._pending = [Event(*each) for each in saved.events]
    game._jobs.load(saved.jobs)
    for change in changes:
        change()
    game.replace(graphs, boards)


def dormant(graph: type[Graph], context: Any, member: Member) -> Graph:
    """An instance that has its starting values, and has run nothing."""
    context._is_dormant = issubclass(graph, Actor)
    try:
        made = graph(context, **typed(graph.__init__, member.inputs))
    except TypeError as error:
        raise SnapshotError(
            f"{member.source} needs other inputs than it was given: {error}"
        ) from None
    made.context._is_dormant = False
    return made


def adopt(boards: Boards, values: Values) -> list[str]:
    """Takes what `values_on` gave, and names the variables whose types it doesn't fit."""
    misfits = boards.game._adopt(values["variables"])
    for own, saved in ((boards.squads, values["squads"]), (boards.agents, values["agents"])):
        for name, each in saved.items():
            misfits += own.setdefault(name, KeptBoard())._adopt(each)
    return misfits


def imported_graphs() -> dict[str, type[Graph]]:
    """The generated classes that this program has, by source."""
    found, pending = {}, [Graph]
    while pending:
        pending += (graph := pending.pop(0)).__subclasses__()
        if vars(graph).get("SOURCE") and not graph.__module__.startswith("_wirework_build_"):
            found[graph.SOURCE] = graph
    return found
