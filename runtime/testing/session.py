"""All that a test knows of one game, or of one graph that is only called."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from ..trace import Record
from .errors import ErrorLog
from .history import Happening, History
from .insides import inner_graphs
from .names import IS_TOLD, Names
from .pictures import Album

if TYPE_CHECKING:
    from .games import GameUnderTest
    from .stubs import Stub

__tracebackhide__ = True

_LAST_TOLD = 12
_MOST_GRAPHS_TOLD = 12


def unmet(message: str) -> AssertionError:
    """The error for an expectation, whose message says all that bears on it."""
    error = AssertionError(message)
    vars(error)[IS_TOLD] = True
    return error


@dataclass(eq=False)
class Session:
    """Records don't say which game they are from, so they go to the one that was last driven."""

    active: ClassVar["Session | None"] = None
    living: ClassVar[list["Session"]] = []

    names: Names
    errors: ErrorLog
    album: Album
    resume: Callable[["GameUnderTest", int], str | None]  # says how a new process differs
    game: "GameUnderTest | None" = None
    history: History = field(default_factory=History)
    renderers: dict[Any, Any] = field(default_factory=dict)
    stubs: "list[Stub]" = field(default_factory=list)

    def __post_init__(self) -> None:
        Session.active = self
        Session.living.append(self)

    @staticmethod
    def take(record: Record) -> None:
        """The listener."""
        if Session.active:
            Session.active.history.records.append(record)

    def close(self) -> None:
        """Frees what it has drawn with."""
        Session.active = None
        Session.living.remove(self)
        for renderer in self.renderers.values():
            renderer.close()

    def forget(self) -> None:
        """Clears all that expectations count."""
        self.history.clear()
        for stub in self.stubs:
            stub.calls.clear()
            stub.cancelled.clear()

    def running(self) -> "GameUnderTest":
        """The game, for whatever needs time to pass."""
        if self.game is None:
            raise TypeError("this graph is only called, so it has no states, events or time")
        return self.game

    def ticks(self, seconds: float) -> int:
        """A bound, which must be one."""
        if not 0 <= seconds <= 86_400:
            raise ValueError(f"a bound is from 0 to 86,400 seconds, not {seconds}")
        return self.running().clock.ticks(seconds)

    def happenings(self, graph: str | None) -> list[Happening]:
        """Those of one graph, or of all."""
        return [each for each in self.history.all() if graph in (None, each.graph)]

    def fail(self, message: str, graph: str | None = None) -> NoReturn:
        """Raises, with the story so far."""
        raise unmet("\n\n".join(filter(None, [message, self.story(graph)])))

    def story(self, graph: str | None = None) -> str:
        """The tick, the states, and the last events and changes of state."""
        return "\n".join(self._story(self.game, graph)) if self.game else ""

    def _story(self, game: "GameUnderTest", graph: str | None) -> Iterator[str]:
        clock = game.clock
        yield f"At tick {clock.tick} ({clock.tick / clock.rate:.2f} s), with seed {game.seed}:"
        told = [each for each in self.happenings(graph) if each.verb not in ("ran", "left")]
        ignored = {(e.tick, e.graph, e.name) for e in told if e.verb == "ignored"}
        told = [e for e in told if e.verb != "heard" or (e.tick, e.graph, e.name) not in ignored]
        recency = {each.graph: index for index, each in enumerate(told)}
        names = [name for name in game.graphs if graph in (None, name)]
        busy = sorted((n for n in names if n in recency), key=lambda name: -recency[name])
        for name in sorted(shown := (busy or names)[:_MOST_GRAPHS_TOLD]):
            yield f"  {name} {doing(game.graphs[name])}"
        if len(names) > len(shown):
            yield f"  and {len(names) - len(shown)} more"
        yield "What happened last:" if told else "Nothing has happened."
        yield from (f"  {each}" for each in told[-_LAST_TOLD:])


def doing(actor: Any) -> str:
    """What a graph is at, such as `is in chase, running walk`."""
    states, running = actor.states, [each for each in actor.running if each not in actor.states]
    parts = [f"is in {', '.join(states)}"] if states else []
    parts += [f"{'' if parts else 'is '}running {', '.join(running)}"] if running else []
    parts += [f"where {use} {doing(each)}" for use, each in inner_graphs(actor)]
    parts += [f"has finished ({actor.outcome})"] if actor.finished else []
    return ", ".join(parts) or "is idle"
