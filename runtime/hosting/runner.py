"""The one object through which a host program runs compiled graphs."""

import functools
import itertools
from collections import deque
from collections.abc import Callable, Mapping, MutableMapping
from os import PathLike
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, cast, overload
from weakref import WeakValueDictionary

from .. import payloads
from ..context import Context
from ..errors import RunawayError, SnapshotError, WireworkError
from ..events import EVERYONE, Event, descriptor, descriptors
from ..graph import Graph
from ..loop import MAX_CATCH_UP
from ..plain_data import from_plain, to_plain
from . import saving
from .game import HostedGame, owner_of
from .handles import GameVariables, Handle, Message
from .stage import NoWorld
from .values import Translator, advice, variables_in
from .worlds import HostWorld

if TYPE_CHECKING:
    from .debugging import Session

MAX_ROUNDS = 1_000  # in which callbacks set off more callbacks, with no tick between
SWEPT_A_TICK = 2  # sleeping graphs whose objects are looked for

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
        self._translator = Translator(self._world, self._path_of)
        self._to_host = getattr(self._world, "to_host", lambda value: value)
        self._handles: dict[str, Handle] = {}
        self._removed = WeakValueDictionary[str, Handle]()  # which a restore may bring back
        self._paths: dict[int, str] = {}  # of the objects that have graphs
        self._squads: dict[str, str] = {}
        self._callbacks: list[tuple[str, Callable[[Message], object]]] = []
        self._followers: list[tuple[type, Callable[[Any], object]]] = []
        self._later = deque[Callable[[], object]]()  # what was asked while graphs were at work
        self._unswept: list[str] = []
        self._is_busy = self._is_advancing = False
        self._session: Session | None = None

    @property
    def tick(self) -> int:
        """How many have run."""
        return self._game.clock.tick

    @property
    def variables(self) -> MutableMapping[str, Any]:
        """Those with `scope = "game"`, by name. They can be set."""
        return GameVariables(self)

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
        cls, game = self._class_for(graph), self._game
        data = self._translator.arguments(cls.__init__, self._current(graph, inputs), cls.SOURCE)
        stem = PurePosixPath(cls.SOURCE).name.partition(".")[0].rpartition(":")[2].replace("#", "_")
        path = "" if thing is None else self._admit(thing)
        if self._session and self._session.is_restoring:  # the host's world is making it again
            return cast(Any, self._handle_named(f"{path or stem}/{stem}", graph))
        names = (f"{stem}.{count}" if count > 1 else stem for count in itertools.count(1))
        names = (f"{path}/{each}" if path else f"{each}/{stem}" for each in names)
        name = next(each for each in names if each not in self._handles)
        handle = self._handles[name] = Handle(self, name, graph)

        def start() -> None:
            if path:
                game.things[path], self._paths[id(thing)] = thing, path
            try:
                self._do("add", name, cls.SOURCE, data, self._squads.get(path, ""), bool(path))
            finally:
                handle._graph = game.graphs.get(name)
                if handle._graph is None:
                    self._let_go(name)

        self._when_free(start)
        return cast(Any, handle)

    def join(self, thing: Any, squad: str) -> None:
        """Puts an object in a squad, before its first graph is added. The rest form one squad."""
        if (path := self._admit(thing)) in self._game.names_on:
            raise WireworkError(f"{path!r} has graphs already. Let it join before adding them")
        self._squads[path] = squad

    def get(self, graph: type[AnyGraph], thing: Any = None) -> AnyGraph:
        """The first graph of a class on an object, or on none. Raises `LookupError`."""
        game = self._game
        names = game.members if thing is None else game.names_on.get(self._path_of(thing), ())
        for name in names:
            member = game.members[name]
            if member.source == graph.SOURCE and member.has_object == (thing is not None):
                return cast(Any, self._handle_named(name, graph))
        raise LookupError(f"{graph.SOURCE} has not been added to {thing!r:.60}")

    def remove(self, what: Any) -> None:
        """Stops a graph, or all those on an object. It does nothing if there are none."""

        def stop() -> None:
            if type(what) is not Handle:
                self._remove(self._game.names_on.get(self._paths.get(id(what), ""), []))
            elif self._handles.get(what._name) is what:
                self._remove([what._name])

        self._when_free(stop)

    # Events.

    def send(self, event: str, /, to: Any = None, **payload: Any) -> None:
        """Sends an event to every graph, or to those on an object, for the next tick."""
        path = EVERYONE if to is None else self._address_of(to)
        readers = self._game._schedule.classes_hearing(Event(event, path)) if payload else []
        data = self._payload(event, payload, readers)
        self._when_free(lambda: self._do("send", event, path, data))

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
        self._callbacks = [*self._callbacks, (descriptor(event), callback)]
        return callback

    def off(self, event: str, callback: Callable[[Message], object]) -> None:
        """Undoes `on`."""
        self._callbacks = [
            each for each in self._callbacks if each != (descriptor(event), callback)
        ]

    # Time.

    def advance(self, seconds: float) -> int:
        """Runs the ticks that fit in a frame's time, with their callbacks, and says how many.

        What is left over counts next time. Of a longer stall, a quarter of a second is made up.
        """
        clock = self._game.clock
        most = max(MAX_CATCH_UP, 1 / clock.rate)
        return self._run(clock.whole_ticks(most if most < seconds < float("inf") else seconds))

    def step(self, ticks: int = 1) -> None:
        """Runs exactly so many ticks, with their callbacks."""
        self._run(ticks)

    def snapshot(self) -> dict[str, Any]:
        """The state of all the graphs, as data that `json` can write. The world is not in it."""
        self._require_rest("take a snapshot")
        unheard = [
            to_plain([*event[:3], dict(event.payload)], "") for event, _ in self._game.outbox
        ]
        return self._game.snapshot() | {"unheard": unheard}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing.

        Restore the world first: each graph gets the object that is now at its path.
        """
        self._require_rest("restore a snapshot")
        game, saved = self._game, saving.read(snapshot)
        kind = list[tuple[str, str, str, dict[str, Any]]]
        unheard = [Event(*each) for each in from_plain(snapshot.get("unheard", []), kind, "events")]
        things, known = {}, saving.imported_graphs() | dict(game.classes)
        for name, member in saved.members.items():
            if member.source not in known:
                raise SnapshotError(f"the snapshot has {member.source}. Import its module first")
            self._class_for(known[member.source])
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
        game.outbox = deque((each, things.get(owner_of(each.sender))) for each in unheard)
        self._rebind()
        if self._session:
            self._session.restored()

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

        self._require_rest("begin to debug")
        if self._session:
            raise WireworkError("this runner is being debugged already")
        self._session = Session(self, draw, project)

    def follow(self, graph: Followed, callback: Callable[[Followed], object]) -> None:
        """Under `debug`, calls a function with each new class of a graph that the host runs itself.

        If it raises, that is printed, and the game goes on.
        """
        if not getattr(graph, "SOURCE", ""):
            raise TypeError(f"`follow` takes a compiled graph's class, not {graph!r:.60}")
        self._followers.append((graph, callback))

    def close(self) -> None:
        """Ends `debug` and any background jobs. A program that is about to exit needn't."""
        self._require_rest("close")
        session, self._session = self._session, None
        if session:
            session.close()
        self._game._jobs.cancel_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # What handles call.

    def _tell(self, handle: Handle, event: str, payload: Mapping[str, Any]) -> None:
        data = self._payload(event, payload, [self._class_for(handle._class)])
        self._do_to(handle, "tell", event, data)

    def _assign(self, handle: Handle, name: str, value: Any) -> None:
        kinds, source = variables_in(self._class_for(handle._class)), handle._class.SOURCE
        if name in kinds:
            data = self._translator.checked(value, kinds[name], f"{source}: {name!r}")
            self._do_to(handle, "assign", name, data)
        elif name not in variables_in(handle._class):  # or else an edit has taken it away
            raise AttributeError(f"{source} has no variable {name!r}. {advice(name, kinds)}")

    def _share(self, name: str, value: Any) -> None:
        kind, _ = self._game.boards.game._declared.get(name, (Any, ""))
        data = self._translator.checked(value, kind, f"the game's variable {name!r}")
        self._when_free(lambda: self._do("share", name, data))

    def _call(self, handle: Handle, inputs: Mapping[str, Any]) -> Any:
        if self._handles.get(handle._name) is not handle or handle._graph is None:
            raise WireworkError(f"{handle._name} is not running, so it can't be called")
        method = type(graph := handle._graph).__call__
        if self._session:
            inputs = self._current(handle._class, inputs, "__call__")
            if not self._is_busy:
                data = self._translator.arguments(method, inputs, graph.SOURCE)
                return self._do("call", handle._name, data)
        return self._game.called(graph, self._translator.values(method, inputs, graph.SOURCE))

    # The rest.

    def _run(self, ticks: int) -> int:
        if self._is_advancing or self._is_busy:
            raise WireworkError("a runner can't be advanced from a callback, or from the world")
        self._is_advancing = True
        try:
            self._call_back()
            if self._session:
                return self._session.run(ticks)
            for _ in range(ticks):
                self._sweep()
                self._is_busy = True
                try:
                    self._game.step()
                finally:
                    self._is_busy = False
                self._call_back()
            return ticks
        finally:
            self._is_advancing = False

    def _call_back(self) -> None:
        """An event whose callback raises is not offered again. Those after it wait."""
        for _ in range(MAX_ROUNDS):
            self._catch_up()
            if not (outbox := self._game.outbox):
                return
            for _ in range(len(outbox)):
                if outbox is self._game.outbox:  # or a callback has restored a snapshot
                    self._announce(*outbox.popleft())
        name = self._game.outbox[0][0].name
        self._game.outbox.clear()
        raise RunawayError(
            f"callbacks and graphs keep answering each other, with {name!r}, and no time passes. "
            "Use the runner's `send`, which waits for the next tick"
        )

    def _announce(self, event: Event, sender: Any) -> None:
        heard_as = descriptors(event.name)
        if callbacks := [callback for name, callback in self._callbacks if name in heard_as]:
            graph = self._handles.get(event.sender) or self._removed.get(event.sender)
            to = None if event.to == EVERYONE else self._game.things.get(event.to)
            to = self._world.find(event.to) if to is None and event.to != EVERYONE else to
            payload = {name: self._to_host(value) for name, value in event.payload.items()}
            for callback in callbacks:
                callback(Message(event.name, sender, graph, to, payload))

    def _sweep(self) -> None:
        """Removes the graphs of objects that are gone: before they would run, or else in time."""
        game = self._game
        if (is_gone := getattr(self._world, "is_gone", None)) is None:
            return
        self._unswept = self._unswept or list(game.things)
        paths = {name.rpartition("/")[0] for name in game.about_to_run()}
        paths.update(self._unswept[-SWEPT_A_TICK:])
        del self._unswept[-SWEPT_A_TICK:]
        for path in sorted(filter(is_gone, paths & game.things.keys())):
            self._remove(game.names_on.get(path, []))

    def _when_free(self, deed: Callable[[], object]) -> None:
        if self._session and self._session.is_restoring:
            return  # it comes of showing another tick, and is nothing that has happened
        if self._is_busy:
            self._later.append(deed)
        else:
            self._catch_up()
            deed()
            self._catch_up()

    def _catch_up(self) -> None:
        while self._later:
            self._later.popleft()()

    def _do(self, deed: str, *args: Any) -> Any:
        self._is_busy = True
        try:
            if self._session:
                return self._session.do(deed, args)
            return getattr(self._game, deed)(*args)
        finally:
            self._is_busy = False

    def _do_to(self, handle: Handle, deed: str, *args: Any) -> None:
        """A graph that has been removed ignores it, as one that has finished does."""
        name = handle._name
        self._when_free(lambda: self._handles.get(name) is handle and self._do(deed, name, *args))

    def _remove(self, names: list[str]) -> None:
        if names := list(names):
            try:
                self._do("remove", names)
            finally:
                for name in names:
                    if name not in self._game.graphs:
                        self._let_go(name)

    def _let_go(self, name: str) -> None:
        if handle := self._handles.pop(name, None):
            self._removed[name] = handle
        if (path := owner_of(name)) not in self._game.names_on:
            if self._paths.get(key := id(self._game.things.pop(path, None))) == path:
                del self._paths[key]  # or else the object has come back, under another path
            self._squads.pop(path, None)
            if isinstance(self._world, NoWorld):
                self._world._forget(path)

    def _rebind(self) -> None:
        """Leads each handle to the instance that now has its name."""
        game = self._game
        for name, handle in list(self._handles.items()):
            member = game.members.get(name)
            is_there = member and member.source == handle._class.SOURCE
            if not is_there and handle._graph is not None:
                self._removed[name] = self._handles.pop(name)
        for name, graph in game.graphs.items():
            handle = self._handles[name] = self._handle_named(name, type(graph))
            handle._graph = graph
        self._paths = {id(thing): path for path, thing in game.things.items()}

    def _handle_named(self, name: str, graph: type[Graph]) -> Handle:
        for handle in (self._handles.get(name), self._removed.get(name)):
            if handle and handle._class.SOURCE == graph.SOURCE:
                return handle
        return self._removed.setdefault(name, Handle(self, name, graph))

    def _class_for(self, graph: type[Graph]) -> type[Graph]:
        """The one that runs now, which under `debug` is not the one that the host imported."""
        if self._session:
            return self._session.reloader.class_for(graph)
        if self._game.classes.get(graph.SOURCE) is None:
            self._game.classes = {**self._game.classes, graph.SOURCE: graph}
        return self._game.classes[graph.SOURCE]

    def _current(
        self, graph: type[Graph], inputs: Mapping[str, Any], method: str = "__init__"
    ) -> Mapping[str, Any]:
        return (
            self._session.reloader.still_wanted(graph, method, inputs) if self._session else inputs
        )

    def _payload(self, event: str, given: Mapping[str, Any], readers: list[Any]) -> dict[str, Any]:
        if not isinstance(event, str):
            raise TypeError(f"an event is sent by its name, not as {event!r:.60}")
        if not given:
            return {}
        message = Event(event, payload=self._translator.payload(event, given, readers))
        payloads.check_names(message, readers)
        payloads.check_types(message, readers)
        return dict(message.payload)

    def _admit(self, thing: Any) -> str:
        if type(thing) is Handle:
            raise TypeError(f"{thing!r} is a graph. Give the object that it is on")
        path = (
            self._world.add(thing)
            if isinstance(self._world, HostWorld)
            else self._world.path(thing)
        )
        if not (path and isinstance(path, str)) or path == EVERYONE or path.endswith("/"):
            raise WireworkError(f"the world's `path` must give an object's name, and gave {path!r}")
        other = self._game.things.get(path, thing)
        if other is not thing and other != thing and not (self._session and self._game.is_past):
            is_gone = getattr(self._world, "is_gone", None)
            if is_gone is None or self._world.find(path) is not thing:
                raise WireworkError(f"two objects have the path {path!r}. Each needs its own")
            self.remove(other)  # it has gone, and another has taken its name
        return path

    def _path_of(self, thing: Any) -> str:
        if not (path := self._paths.get(id(thing)) or self._world.path(thing)):
            raise LookupError(f"{thing!r:.60} is not one of the world's objects")
        return path

    def _address_of(self, to: Any) -> str:
        if type(to) is Handle:
            return to._name
        if isinstance(to, str) and to not in self._game.names_on and self._world.find(to) is None:
            is_gone = getattr(self._world, "is_gone", None)
            if to != EVERYONE and not (is_gone and is_gone(to)):
                raise LookupError(f"there is no object {to!r} in the world")
        return to if isinstance(to, str) else self._path_of(to)

    def _require_rest(self, deed: str) -> None:
        if self._is_busy:
            raise WireworkError(f"can't {deed} within a tick, or while the studio holds the game")
