"""What a node can reach beyond its ports: its object, the world, time, chance and events."""

import copy
import functools
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import trace
from .blackboard import Blackboard
from .clock import Clock
from .events import EVERYONE, HOST, SELF, Event, descriptor
from .maths import copied
from .object_paths import whole_path
from .protocols import Surroundings

if TYPE_CHECKING:
    from .actor import Actor
    from .paths.cruising import Walker
    from .world import World


_MASK = (1 << 64) - 1


@functools.lru_cache(maxsize=1 << 16)
def _stream(seed: int, agent: str, node: str) -> int:
    crowd, mark, index = agent.rpartition("#")
    if mark and index.isascii() and index.isdecimal() and len(index) < 20:
        return _nth(_stream(seed, f"{crowd}#", node), int(index))
    key = f"{seed}\0{agent}\0{node}".encode()
    return int.from_bytes(hashlib.blake2b(key, digest_size=8).digest())


def _nth(stream: Any, index: Any) -> Any:
    """SplitMix64, in which a number needs no earlier one. So it also takes arrays of uint64."""
    bits = (stream + index * 0x9E3779B97F4A7C15) & _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits ^ bits >> 31


@dataclass(slots=True)
class Agent:
    """What all the nodes of one graph instance share, those of its subgraphs included."""

    name: str
    seed: int
    world: Surroundings | None
    object: Any
    on_send: Callable[[Event], None] | None
    variables: Blackboard
    squad: Blackboard
    game: Blackboard
    draws: dict[str, int] = field(default_factory=dict)  # random numbers taken, by node
    actor: "Actor | None" = None  # the outermost
    own_world: "World | None" = None
    ran: set[tuple[str, str]] | None = None  # where a recording learns which graphs to look at
    walker: "Walker | None" = None  # only a cache
    module: str = ""  # of the outermost graph, beside which its assets may be

    def surroundings(self) -> Surroundings:
        """The world. A graph that runs alone gets one on first use, holding just its object."""
        if self.world is None:
            from .world import World

            self.world = self.own_world = World()
            self.object = self.own_world.add("self")
        return self.world


class Context:
    """A node's view of the game. Give one to a graph to choose its seed, clock or world.

    With no `clock` the graph keeps its own time: a function's call is one tick, and an actor's
    time passes in `advance`. Graphs that are given the same blackboard as `agent_variables`,
    `squad` or `game_variables` share their variables of that scope.
    """

    __slots__ = (
        *("_actor", "_agent", "_boards", "_clock", "_host", "_is_dormant", "_keeps_time", "_node"),
    )

    def __init__(
        self,
        *,
        seed: int = 0,
        clock: Clock | None = None,
        world: Surroundings | None = None,
        object: Any = None,
        name: str = "",
        on_send: Callable[[Event], None] | None = None,
        agent_variables: Blackboard | None = None,
        squad: Blackboard | None = None,
        game_variables: Blackboard | None = None,
    ) -> None:
        self._boards = agent_variables, squad, game_variables
        self._agent = Agent(
            name,
            seed,
            world,
            object,
            on_send,
            agent_variables or Blackboard(),
            squad or Blackboard(),
            game_variables or Blackboard(),
        )
        self._actor: Actor | None = None  # the innermost
        self._host: Actor | None = None  # the one round that
        self._is_dormant = False
        self._clock = clock or Clock()
        self._keeps_time = clock is None
        self._node = ""

    def _for_graph(self) -> "Context":
        """What a graph keeps. Each outermost one gets its own agent, and its own time."""
        if self._node:
            return self
        own = copy.copy(self)
        variables, squad, game = (board or Blackboard() for board in self._boards)
        own._agent = replace(
            self._agent, draws={}, actor=None, variables=variables, squad=squad, game=game
        )
        own._clock = copy.copy(self._clock) if self._keeps_time else self._clock
        return own

    def _for_actor(self, actor: "Actor") -> "Context":
        own = copy.copy(self)
        own._actor, own._host = actor, self._actor if self._node else None
        if not own._node:
            own._agent.actor = actor
        return own

    def __copy__(self) -> "Context":
        other = object.__new__(Context)
        other._actor, other._agent, other._boards = self._actor, self._agent, self._boards
        other._clock, other._host, other._node = self._clock, self._host, self._node
        other._is_dormant, other._keeps_time = self._is_dormant, self._keeps_time
        return other

    def at(self, node: str) -> "Context":
        """The context of one node inside this graph."""
        inner = self.__copy__()  # a game makes thousands as it starts
        inner._node = f"{self._node}/{node}" if self._node else node
        inner._keeps_time = inner._is_dormant = False
        return inner

    @property
    def world(self) -> Surroundings:
        """Positions and movement."""
        world = self._agent.world
        return self._agent.surroundings() if world is None else world

    @property
    def object(self) -> Any:
        """The object that the graph is attached to."""
        if self._agent.world is None:
            self._agent.surroundings()
        return self._agent.object

    @property
    def tick(self) -> int:
        """Ticks since the start."""
        return self._clock.tick

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return self._clock.tick / self._clock.rate

    @property
    def dt(self) -> float:
        """Seconds in one tick."""
        return 1 / self._clock.rate

    def ticks(self, seconds: float) -> int:
        """How many ticks it takes for at least this long to pass."""
        return self._clock.ticks(seconds)

    def path(self, asset: str) -> Path:
        """The file that an `Asset` port names."""
        from .carried import asset_folder
        from .node_packs import asset_path

        folder = getattr(self._agent.world, "_folder", None)
        return asset_path(folder or asset_folder(self._agent.module, asset), asset)

    def random(self) -> float:
        """A number from 0 up to 1, given by the seed, the object, the node and a counter."""
        agent = self._agent
        count = agent.draws.get(self._node, 0)
        agent.draws[self._node] = count + 1
        bits = _nth(_stream(agent.seed, agent.name, self._node), count)
        return (bits >> 11) / (1 << 53)

    @property
    def event(self) -> Event | None:
        """The event that has woken the action, or None in an ordinary tick."""
        return self._actor._event if self._actor else None

    def send(
        self, event: str, to: str = EVERYONE, *, delay: float = 0.0, id: str = "", **payload: Any
    ) -> None:
        """Sends an event to everyone (`*`), an object's path, this graph (`@graph`) or its `@host`.

        This graph and its hosts hear it when the step ends, and others at the start of next tick.
        With a `delay` in seconds it is sent then, unless `cancel` is given its `id` first.
        """
        fields = {name: copied(value) for name, value in payload.items()}
        message = Event(event, to, self._agent.name, fields)
        if delay > 0:
            self._in_time("delay an event")._delay(message, delay, id)
        else:
            self._post(message)

    def cancel(self, id: str) -> None:
        """Takes back this graph's delayed events that have an `id`."""
        self._in_time("cancel an event")._withdraw(id)

    def sleep(self, *, until: int | None = None, event: str | Iterable[str] = ()) -> None:
        """Spares a running action its `tick` until a tick or an event, whichever comes first."""
        self._sleep(until, frozenset(map(descriptor, [event] if isinstance(event, str) else event)))

    def _sleep(self, until: int | None, events: frozenset[str]) -> None:
        actor = self._actor or self._in_time("sleep")
        actor._sleep(self._node.rpartition("/")[2], until, events)

    def _post(self, event: Event) -> None:
        agent, to = self._agent, event.to
        if to and (actor := self._actor) and actor._is_traced:
            node = self._node.removeprefix(actor.context._node).lstrip("/").partition("/")[0]
            trace.sent(actor, node, event)
        if to in (SELF, HOST):
            hearer = self._actor if to == SELF else self._host
        elif not to:
            return  # an empty path leads to no object
        else:
            if agent.on_send:
                agent.on_send(event)
            home = agent.name.rpartition("/")[0] or "."
            hearer = agent.actor if whole_path(home, to) in (EVERYONE, home) else None
        if hearer:
            hearer._deliver(event)

    def _in_time(self, deed: str) -> "Actor":
        if self._actor is None:
            raise RuntimeError(f"only an action can {deed}, and only in a graph that runs in time")
        return self._actor
