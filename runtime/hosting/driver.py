"""Takes turns between the host and its graphs, so that neither breaks into the other's work."""

import functools
from collections import deque
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from .. import payloads
from ..errors import RunawayError, WireworkError
from ..events import EVERYONE, Event, descriptors
from ..graph import Graph
from .directory import Directory
from .game import HostedGame
from .handles import Handle, Message
from .values import Translator, advice, variables_in

if TYPE_CHECKING:
    from .debugging import Session

MAX_ROUNDS = 1_000  # in which callbacks set off more callbacks, with no tick between
SWEPT_A_TICK = 2  # sleeping graphs whose objects are looked for


class Driver:
    """What the host asks for is checked at once, and done as soon as no graph is at work."""

    def __init__(self, game: HostedGame) -> None:
        self.game = game
        self.directory = Directory(game, functools.partial(Handle, self))
        self.callbacks: list[tuple[str, Callable[[Message], object]]] = []
        self.followers: list[tuple[type, Callable[[Any], object]]] = []
        self.is_busy = self.is_advancing = False
        self.session: Session | None = None
        self._translator = Translator(game.host, self.directory.path_of)
        self.shown = self._translator.shown
        self._to_host = getattr(game.host, "to_host", lambda value: value)
        self._later = deque[Callable[[], object]]()
        self._leaving: list[Handle] = []  # whose last events callbacks have yet to get
        self._unswept: list[str] = []

    # What the host asks for.

    def add(self, graph: type[Graph], thing: Any, inputs: Mapping[str, Any]) -> Handle:
        """See `Runner`."""
        game, directory, source = self.game, self.directory, graph.SOURCE
        wanted = self._still_wanted(graph, "__init__", inputs)
        data = self._translator.arguments(self.class_for(graph).__init__, wanted, source)
        path = "" if thing is None else directory.admit(thing)
        if self.session and self.session.is_restoring:  # the host's world is making it again
            return directory.first(graph, path)
        if path and (gone := directory.former_owner(path, thing)) is not None:
            self.remove(gone)
        handle = directory.reserve(graph, path)

        def start() -> None:
            if path:
                game.things[path], directory.paths[id(thing)] = thing, path
            squad, name = directory.squads.get(path, ""), handle._name
            try:
                self._do("add", name, source, data, squad, bool(path))
            finally:
                handle._graph = game.graphs.get(name)
                if handle._graph is None:
                    directory.let_go(name)

        self._when_free(start)
        return handle

    def remove(self, what: Any) -> None:
        """See `Runner`."""

        def stop() -> None:
            if type(what) is not Handle:
                self._remove(self.game.names_on.get(self.directory.paths.get(id(what), ""), []))
            elif self.directory.has(what):
                self._remove([what._name])

        self._when_free(stop)

    def send(self, event: str, to: Any, payload: Mapping[str, Any]) -> None:
        """See `Runner`."""
        path = EVERYONE if to is None else self.directory.address_of(to)
        readers = self.game._schedule.classes_hearing(Event(event, path)) if payload else []
        data = self._payload(event, payload, readers)
        self._when_free(lambda: self._do("send", event, path, data))

    def tell(self, handle: Handle, event: str, payload: Mapping[str, Any]) -> None:
        """Has one graph react."""
        data = self._payload(event, payload, [self.class_for(handle._class)])
        self._do_to(handle, "tell", event, data)

    def assign(self, handle: Handle, name: str, value: Any) -> None:
        """Sets a graph's variable."""
        kinds, source = variables_in(self.class_for(handle._class)), handle._class.SOURCE
        if name in kinds:
            data = self._translator.checked(value, kinds[name], f"{source}: {name!r}")
            self._do_to(handle, "assign", name, data)
        elif name not in variables_in(handle._class):  # or else an edit has taken it away
            raise AttributeError(f"{source} has no variable {name!r}. {advice(name, kinds)}")

    def share(self, name: str, value: Any) -> None:
        """Sets one of the game's variables."""
        kind, _ = self.game.boards.game._declared.get(name, (Any, ""))
        data = self._translator.checked(value, kind, f"the game's variable {name!r}")
        self._when_free(lambda: self._do("share", name, data))

    def call(self, handle: Handle, inputs: Mapping[str, Any]) -> Any:
        """It can't wait, so within a tick it goes unrecorded, as the world's own work does."""
        if not self.directory.has(handle) or handle._graph is None:
            raise WireworkError(f"{handle._name} is not running, so it can't be called")
        method = type(graph := handle._graph).__call__
        if self.session:
            inputs = self._still_wanted(handle._class, "__call__", inputs)
            if not self.is_busy:
                data = self._translator.arguments(method, inputs, graph.SOURCE)
                return self._do("call", handle._name, data)
        return self.game.called(graph, self._translator.values(method, inputs, graph.SOURCE))

    def class_for(self, graph: type[Graph]) -> type[Graph]:
        """The one that runs now, which under `debug` is not the one that the host imported."""
        if self.session:
            return self.session.reloader.class_for(graph)
        if graph.SOURCE not in self.game.classes:
            self.game.classes = {**self.game.classes, graph.SOURCE: graph}
        return self.game.classes[graph.SOURCE]

    # Time.

    def run(self, ticks: int) -> int:
        """Runs some ticks, and says how many."""
        if self.is_advancing or self.is_busy:
            raise WireworkError("a runner can't be advanced from a callback, or from the world")
        self.is_advancing = True
        try:
            self.call_back()
            if self.session:
                return self.session.run(ticks)
            for _ in range(ticks):
                self.sweep()
                self.is_busy = True
                try:
                    self.game.step()
                finally:
                    self.is_busy = False
                self.call_back()
            return ticks
        finally:
            self.is_advancing = False

    def call_back(self) -> None:
        """An event whose callback raises is not offered again. Those after it wait."""
        for _ in range(MAX_ROUNDS):
            self._catch_up()
            if not (outbox := self.game.outbox):
                self._leaving.clear()
                return
            for _ in range(len(outbox)):
                if outbox is self.game.outbox:  # or a callback has restored a snapshot
                    self._announce(*outbox.popleft())
        name = self.game.outbox[0][0].name if self.game.outbox else ""
        self.game.outbox.clear()
        raise RunawayError(
            f"callbacks and graphs keep answering each other, with {name!r}, and no time passes. "
            "Use the runner's `send`, which waits for the next tick"
        )

    def sweep(self) -> None:
        """Removes the graphs of objects that are gone: before they would run, or else in time."""
        game = self.game
        if (is_gone := getattr(game.host, "is_gone", None)) is None:
            return
        self._unswept = self._unswept or list(game.things)
        paths = {name.rpartition("/")[0] for name in game.about_to_run()}
        paths.update(self._unswept[-SWEPT_A_TICK:])
        del self._unswept[-SWEPT_A_TICK:]
        for path in sorted(each for each in paths if each in game.things and is_gone(each)):
            self._remove(game.names_on.get(path, []))

    # The rest.

    def _announce(self, event: Event, sender: Any) -> None:
        heard_as, directory = descriptors(event.name), self.directory
        if callbacks := [callback for name, callback in self.callbacks if name in heard_as]:
            left = (each for each in reversed(self._leaving) if each._name == event.sender)
            graph = directory.handles.get(event.sender) or next(left, None)
            to = None if event.to == EVERYONE else directory.thing_at(event.to)
            payload = {name: self._to_host(value) for name, value in event.payload.items()}
            for callback in callbacks:
                callback(Message(event.name, sender, graph, to, payload))

    def _when_free(self, deed: Callable[[], object]) -> None:
        if self.session and self.session.is_restoring:
            return  # it comes of showing another tick, and is nothing that has happened
        if self.is_busy:
            self._later.append(deed)
        else:
            self._catch_up()
            deed()
            self._catch_up()

    def _catch_up(self) -> None:
        while self._later:
            self._later.popleft()()

    def _do(self, deed: str, *args: Any) -> Any:
        self.is_busy = True
        try:
            if self.session:
                return self.session.do(deed, args)
            return getattr(self.game, deed)(*args)
        finally:
            self.is_busy = False

    def _do_to(self, handle: Handle, deed: str, *args: Any) -> None:
        """A graph that has been removed ignores it, as one that has finished does."""
        self._when_free(lambda: self.directory.has(handle) and self._do(deed, handle._name, *args))

    def _remove(self, names: list[str]) -> None:
        if names := list(names):
            try:
                self._do("remove", names)
            finally:
                for name in (each for each in names if each not in self.game.graphs):
                    self._leaving.append(self.directory.handles[name])
                    self.directory.let_go(name)

    def _still_wanted(self, graph: Any, method: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return self.session.reloader.still_wanted(graph, method, given) if self.session else given

    def _payload(self, event: str, given: Mapping[str, Any], readers: list[Any]) -> dict[str, Any]:
        if not isinstance(event, str):
            raise TypeError(f"an event is sent by its name, not as {event!r:.60}")
        if not given:
            return {}
        message = Event(event, payload=self._translator.payload(event, given, readers))
        payloads.check_names(message, readers)
        payloads.check_types(message, readers)
        return dict(message.payload)
