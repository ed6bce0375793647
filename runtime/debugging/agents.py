"""An agent is an object that has graphs, by its path, or one of a crowd, as `herd/brain#17`."""

import difflib
import functools
import itertools
from collections.abc import Iterator
from typing import Any

from ..actor import Actor
from ..crowds import columns
from ..errors import SnapshotError, WireworkError
from ..game import Game
from ..graph import _state_of
from ..plain_data import from_plain, to_plain
from ..scene_crowds import SceneCrowd
from ..scene_crowds.members import Member
from ..world import GameObject
from .characters import characters_for, characters_of, source_of
from .instances import crowds_of, rouse, row_of, variables_of
from .texts import short_text

MAX_LISTED = 500


@functools.lru_cache(maxsize=1 << 14)
def owner_of(graph: str) -> str:
    """The agent that a record's `agent` belongs to."""
    owner, _, name = graph.rpartition("/")
    return graph if "#" in name or not owner else owner


def is_in_crowd(agent: str) -> bool:
    """Whether it is one of a crowd."""
    return "#" in agent.rpartition("/")[2]


class Agent:
    """One agent, in the game as it is just now. It has no graphs while it isn't there."""

    def __init__(self, game: Game, name: str) -> None:
        self.name, self._game = name, game
        self.graphs: dict[str, Actor] = {
            graph: actor for graph, actor in game.graphs.items() if owner_of(graph) == name
        }
        found = ((crowd, crowd.index_at(name)) for crowd in crowds_of(game))
        self.crowd, self.number = next(((c, n) for c, n in found if n is not None), (None, 0))

    @property
    def object(self) -> GameObject | None:
        """What stands for it in the world."""
        thing = Member(self.crowd, self.number) if self.crowd else self._game.world.find(self.name)
        return thing if thing is not None and getattr(thing, "exists", True) else None

    def crowd_states(self) -> dict[str, bool]:
        """For one of a crowd, whether each state is active, by its node's name."""
        if (crowd := self.crowd) is None:
            return {}
        states = crowd.agents._graph.STATES.items()
        return {name: bool(crowd.agents.is_in(s.id or name)[self.number]) for name, s in states}

    def variables(self) -> dict[str, dict[str, Any]]:
        """The inputs and variables of each of its graphs."""
        if (crowd := self.crowd) is None:
            return {
                graph: {name: getattr(actor, at) for name, (at, _) in variables_of(type(actor))}
                for graph, actor in self.graphs.items()
            }
        row = row_of(crowd, self.number).items()
        return {self.name: {key.partition(".")[2]: value for (_, key), value in row}}

    def assign(self, name: str, value: Any, graph: str = "") -> None:
        """Sets a variable, in the first of its graphs that has it unless one is named."""
        has_it = (each for each, variables in self.variables().items() if name in variables)
        if (holder := next((each for each in has_it if graph in ("", each)), None)) is None:
            raise WireworkError(f"{graph or self.name} has no variable {name!r}")
        crowd = self.crowd
        owner = crowd.graph if crowd else type(self.graphs[holder])
        attribute, annotation = _state_of(owner)["variables", name]
        try:
            value = from_plain(to_plain(value, name), annotation, name)
        except SnapshotError:
            kind = getattr(annotation, "__name__", annotation)
            raise WireworkError(f"{name!r} is a {kind}, so it can't be {value!r:.60}") from None
        if crowd:
            _assign_in(crowd, self.number, name, value)
        else:
            setattr(self.graphs[holder], attribute, value)
            rouse(self.graphs.values())  # the others may share it

    def described(self) -> list[dict[str, Any]]:
        """The `graphs` of the protocol's `agent`."""
        told: list[dict[str, Any]] = []
        for graph, variables in self.variables().items():
            if crowd := self.crowd:
                inner = crowd.agents._graph._OUTLINE.children
                states = [s for s, is_in in self.crowd_states().items() if is_in and not inner[s]]
                source, running = crowd.graph.SOURCE, []
            else:
                actor = self.graphs[graph]
                is_called, source = not isinstance(actor, Actor), actor.SOURCE
                states, running = ([], []) if is_called else (actor.states, actor.running)
            texts = {name: short_text(value) for name, value in variables.items()}
            doing = {"states": states, "running": running, "variables": texts}
            told.append({"name": graph, "source": source, **doing})
        for each in characters_for(self._game, self.name):
            doing = {"states": each.cast.playing(each.row), "running": [], "variables": {}}
            told.append({"name": each.path, "source": source_of(each), **doing})
        return told


def _assign_in(crowd: SceneCrowd, number: int, name: str, value: object) -> None:
    attribute, annotation = _state_of(crowd.graph)["variables", name]
    values = columns.scattered(crowd.column(name), annotation)
    values[number] = value
    crowd.agents[attribute] = columns.gathered(values, annotation)


def agent_at(game: Game, path: str) -> str | None:
    """The agent that a path leads to: itself, one of its graphs, or something that it carries."""
    for crowd in crowds_of(game):
        if (number := crowd.index_at(path)) is not None:
            return f"{crowd.name}#{number}"
    if path in game.graphs:
        return owner_of(path)
    owners = {*map(owner_of, game.graphs), *(name for name, _ in characters_of(game))}
    if path not in owners and game.world.find(path) is None:
        return None
    while path and path not in owners:
        path = path.rpartition("/")[0]
    return path or None


def agent_named(game: Game, path: str) -> str:
    """`agent_at`, for a name that somebody has typed."""
    if name := agent_at(game, path.strip()):
        return name
    names = (name for name, _ in itertools.islice(_everyone(game, ""), MAX_LISTED))
    nearest = difflib.get_close_matches(path[:200], list(names), n=1)
    advice = f". Did you mean {nearest[0]!r}?" if nearest else ""
    raise WireworkError(f"there is no agent {path[:200]!r}{advice}")


def listed(game: Game, match: str) -> dict[str, Any]:
    """The fields of the protocol's `agents`."""
    found = list(itertools.islice(_everyone(game, match.casefold()), MAX_LISTED + 1))
    return {
        "agents": [{"name": name, "sources": sources} for name, sources in found[:MAX_LISTED]],
        "is_cut": len(found) > MAX_LISTED,
        "crowds": {crowd.name: crowd.plan.count for crowd in crowds_of(game)},
    }


def _everyone(game: Game, match: str) -> Iterator[tuple[str, list[str]]]:
    sources: dict[str, list[str]] = {}
    for graph, actor in game.graphs.items():
        sources.setdefault(owner_of(graph), []).append(actor.SOURCE)
    for name, character in characters_of(game):
        sources.setdefault(name, []).append(source_of(character))
    yield from (each for each in sorted(sources.items()) if match in each[0].casefold())
    for crowd in sorted(crowds_of(game), key=lambda each: each.name):
        names = (f"{crowd.name}#{number}" for number in range(crowd.plan.count))
        yield from ((name, [crowd.graph.SOURCE]) for name in names if match in name.casefold())
