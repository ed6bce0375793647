"""The one object through which a host program runs compiled graphs."""

import functools
import math
from collections import deque
from collections.abc import Callable, Mapping, MutableMapping
from os import PathLike
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast, overload

from ..context import Context
from ..errors import SnapshotError, WireworkError
from ..events import Event, descriptor
from ..graph import Graph
from ..loop import MAX_CATCH_UP
from ..plain_data import from_plain, to_plain
from . import saving
from .driver import Driver
from .game import HostedGame, owner_of
from .handles import GameVariables, Message
from .stage import NoWorld
from .worlds.roster import Memory, Roster

Inputs = ParamSpec("Inputs")
AnyGraph = TypeVar("AnyGraph", bound=Graph)
Callback = TypeVar("Callback", bound=Callable[[Message], object])
Followed = TypeVar("Followed", bound=type)


class Runner:
    """Runs compiled graphs on a host program's objects, in its loop and on its thread.

    Args:
        world: Says where the objects are, and moves them. Graphs that never ask need none.
        seed: Decides the random numbers.
        tick_rate: Ticks a second.
        threaded: Whether background nodes get threads. If not, each takes exactly one tick.
    """

    def __init__(
        self, world: Any = None, *, seed: int = 0, tick_rate: int = 60, threaded: bool = True
    ) -> None:
        if type(tick_rate) is not int or not 1 <= tick_rate <= 1_000:
            raise ValueError(f"tick_rate must be a whole number from 1 to 1,000, not {tick_rate!r}")
        if isinstance(world, type):
            raise TypeError(f"the world must be an instance: Runner({world.__name__}())")
        self._world: Any = NoWorld() if world is None else world
        for method in ("path", "find"):
            if not callable(getattr(type(self._world), method, None)):
                raise TypeError(
                    f"{type(world).__name__} is no world: it has no method `{method}`. "
                    "Derive it from World2D or World3D"
                )
        self._game = HostedGame(self._world, seed, tick_rate, threaded=threaded)
        self._driver = Driver(self._game)

    @property
    def tick(self) -> int:
        """How many have run."""
        return self._game.clock.tick

    @property
    def variables(self) -> MutableMapping[str, Any]:
        """Those with `scope = "game"`, by name. They can be set."""
        return GameVariables(self._driver)

    # Graphs.

    def add(
        self,
        graph: Callable[Concatenate[Context | None, Inputs], AnyGraph],
        thing: Any = None,
        /,
        *nothing: Inputs.args,
        **inputs: Inputs.kwargs,
    ) -> AnyGraph:
        """Starts a graph, on one of the world's objects or on none, and gives it.

        A function, fuzzy or rules graph is called by the host, and gets its inputs then.
        """
        if not (isinstance(graph, type) and issubclass(graph, Graph) and graph.SOURCE):
            raise TypeError(
                f"`add` takes a compiled graph's class, as in runner.add(Enemy, sprite), not "
                f"{graph!r:.60}. For a render graph, see HostRenderer and `follow`"
            )
        if nothing:
            raise TypeError(f"give the inputs of {graph.SOURCE} by name, as in speed=3")
        return cast(Any, self._driver.add(graph, thing, inputs))

    def join(self, thing: Any, squad: str) -> None:
        """Puts an object in a squad, before its first graph is added. The rest form one squad."""
        if (path := self._driver.directory.admit(thing)) in self._game.names_on:
            raise WireworkError(f"{path!r} has graphs already. Let it join before adding them")
        self._driver.directory.squads[path] = squad

    def get(self, graph: type[AnyGraph], thing: Any = None) -> AnyGraph:
        """The first graph of a class on an object, or on none. Raises `LookupError`."""
        if (handle := self._driver.directory.find(graph, thing)) is None:
            raise LookupError(f"{graph.SOURCE} has not been added to {thing!r:.60}")
        return cast(Any, handle)

    def remove(self, what: Any) -> None:
        """Stops a graph, or all those on an object. It does nothing if there are none."""
        self._driver.remove(what)

    # Events.

    def send(self, event: str, /, to: Any = None, **payload: Any) -> None:
        """Sends an event to every graph, or to those on an object, for the next tick."""
        self._driver.send(event, to, payload)

    @overload
    def on(self, event: str) -> Callable[[Callback], Callback]: ...
    @overload
    def on(self, event: str, callback: Callback) -> Callback: ...
    def on(self, event: str, callback: Any = None) -> Any:
        """Has `advance` call a function with a `Message`, for each such event that a graph sends.

        `hurt` also hears `hurt.fire`, and `*` hears all. With no function, it is a decorator.
        """
        if not isinstance(event, str) or not (callback is None or callable(callback)):
            raise TypeError('`on` takes a name and a function, as in runner.on("attack", hurt)')
        if callback is None:
            return functools.partial(self.on, event)
        self._driver.callbacks = [*self._driver.callbacks, (descriptor(event), callback)]
        return callback

    def off(self, event: str, callback: Callable[[Message], object]) -> None:
        """Undoes `on`."""
        self._driver.callbacks = [
            each for each in self._driver.callbacks if each != (descriptor(event), callback)
        ]

    # Time.

    def advance(self, seconds: float) -> int:
        """Runs the ticks that fit in a frame's time, with their callbacks, and says how many.

        What is left over counts next time. Of a longer stall, a quarter of a second is made up.
        """
        clock = self._game.clock
        most = max(MAX_CATCH_UP, 1 / clock.rate)
        return self._driver.run(clock.whole_ticks(most if most < seconds < math.inf else seconds))

    def step(self, ticks: int = 1) -> None:
        """Runs exactly so many ticks, with their callbacks."""
        self._driver.run(ticks)

    def snapshot(self) -> dict[str, Any]:
        """The state of all the graphs, as data that `json` can write. The world is not in it."""
        self._require_rest("take a snapshot")
        unheard = [
            to_plain([*event[:3], dict(event.payload)], "") for event, _ in self._game.outbox
        ]
        data = self._game.snapshot() | {"unheard": unheard}
        if isinstance(self._world, Roster):
            data["roster"] = to_plain(self._world._memory(), "the world's names")
        return data

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing.

        Restore the world first: each graph gets the object that is now at its path.
        """
        self._require_rest("restore a snapshot")
        game, saved = self._game, saving.read(snapshot)
        kind = list[tuple[str, str, str, dict[str, Any]]]
        unheard = [Event(*each) for each in from_plain(snapshot.get("unheard", []), kind, "events")]
        memory = from_plain(snapshot.get("roster", {}), Memory, "the world's names")
        things, known = {}, saving.imported_graphs() | dict(game.classes)
        for name, member in saved.members.items():
            if member.source not in known:
                raise SnapshotError(f"the snapshot has {member.source}. Import its module first")
            self._driver.class_for(known[member.source])
            if member.has_object:
                path = owner_of(name)
                things[path] = thing = self._world.find(path)
                if thing is None:
                    raise SnapshotError(
                        f"the world lacks {path!r}, which the snapshot has graphs on"
                    )
        before, game.things = game.things, things
        try:
            saving.restore(game, saved)
        except BaseException:
            game.things = before
            raise
        if isinstance(self._world, Roster):
            self._world._recall(memory)
        game.outbox = deque((each, things.get(owner_of(each.sender))) for each in unheard)
        self._driver.directory.rebind()
        if self._driver.session:
            self._driver.session.restored()

    # Debugging.

    def debug(
        self,
        draw: Callable[[], object] | None = None,
        *,
        project: str | PathLike[str] | None = None,
    ) -> None:
        """Reloads the graphs whenever their files are saved, and lets the studio attach.

        Args:
            draw: Is called again and again while the studio holds the game, to keep its window
                alive and to show the past. If it returns False, the game goes on.
            project: The folder that the graphs were compiled from, if it is far from the program.
        """
        from .debugging import Session

        self._require_rest("begin to debug", or_callback=True)
        if self._driver.session:
            raise WireworkError("this runner is being debugged already")
        self._driver.session = Session(self._driver, draw, project)

    def follow(self, graph: Followed, callback: Callable[[Followed], object]) -> None:
        """Under `debug`, calls a function with each new class of a graph that the host runs itself.

        If it raises, that is printed, and the game goes on.
        """
        if not getattr(graph, "SOURCE", ""):
            raise TypeError(f"`follow` takes a compiled graph's class, not {graph!r:.60}")
        self._driver.followers.append((graph, callback))

    def close(self) -> None:
        """Ends `debug` and any background jobs. A program that is about to exit needn't."""
        self._require_rest("close", or_callback=True)
        session, self._driver.session = self._driver.session, None
        if session:
            session.close()
        self._game._jobs.cancel_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _require_rest(self, deed: str, *, or_callback: bool = False) -> None:
        if self._driver.is_busy:
            raise WireworkError(f"can't {deed} within a tick, or while the studio holds the game")
        if or_callback and self._driver.is_advancing:
            raise WireworkError(f"can't {deed} from a callback. Do it between frames")
