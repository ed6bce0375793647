"""Which handle and which of the host's objects goes by each name."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import Any
from weakref import WeakValueDictionary

from ..errors import WireworkError
from ..events import EVERYONE
from ..graph import Graph
from .game import HostedGame, owner_of
from .handles import Handle
from .stage import NoWorld
from .worlds import HostWorld


class Directory:
    """`new_handle` takes a graph's name and its class."""

    def __init__(self, game: HostedGame, new_handle: Callable[[str, type[Graph]], Handle]) -> None:
        self._game, self._world, self._new_handle = game, game.host, new_handle
        self.handles: dict[str, Handle] = {}
        self.paths: dict[int, str] = {}  # of the objects that have graphs, by id
        self.squads: dict[str, str] = {}
        self._removed = WeakValueDictionary[str, Handle]()  # which a restore may bring back

    def admit(self, thing: Any) -> str:
        """The path of an object that is about to get a graph."""
        if type(thing) is Handle:
            raise TypeError(f"{thing!r} is a graph. Give the object that it is on")
        world = self._world
        path = world.add(thing) if isinstance(world, HostWorld) else world.path(thing)
        if not (path and isinstance(path, str)) or path == EVERYONE or path.endswith("/"):
            raise WireworkError(f"the world's `path` must give an object's name, and gave {path!r}")
        return path

    def former_owner(self, path: str, thing: Any) -> Any | None:
        """An object that has gone, and whose graphs are still at the path of a new one."""
        other = self._game.things.get(path, thing)
        if other is thing or (type(thing) in (str, int) and other == thing) or self._game.is_past:
            return None
        if not hasattr(self._world, "is_gone") or self._world.find(path) is not thing:
            raise WireworkError(f"two objects have the path {path!r}. Each needs its own")
        return other

    def reserve(self, graph: type[Graph], path: str) -> Handle:
        """A handle for a graph that has yet to start."""
        name = next(each for each in _names(graph, path) if each not in self.handles)
        self.handles[name] = self._new_handle(name, graph)
        return self.handles[name]

    def first(self, graph: type[Graph], path: str) -> Handle:
        """The one that `reserve` gave an object's first graph of a class, or would give it."""
        return self.named(next(_names(graph, path)), graph)

    def named(self, name: str, graph: type[Graph]) -> Handle:
        """The one that the host holds, if it holds one."""
        for handle in (self.handles.get(name), self._removed.get(name)):
            if handle and handle._class.SOURCE == graph.SOURCE:
                return handle
        self._removed[name] = handle = self._new_handle(name, graph)
        return handle

    def find(self, graph: type[Graph], thing: Any) -> Handle | None:
        """See `Runner.get`."""
        game, path = self._game, None if thing is None else self.path_of(thing)
        for name in game.members if path is None else game.names_on.get(path, ()):
            member = game.members[name]
            if member.source == graph.SOURCE and member.has_object == (path is not None):
                return self.named(name, graph)
        # The host draws its objects of today, some of which were yet to come.
        for name, handle in self.handles.items() if game.is_past else ():
            if handle._class.SOURCE == graph.SOURCE and path in (None, owner_of(name)):
                return handle
        return None

    def has(self, handle: Handle) -> bool:
        """Whether it hasn't been removed."""
        return self.handles.get(handle._name) is handle

    def let_go(self, name: str) -> None:
        """Forgets a graph that has left the game, and its object if that has no other."""
        if handle := self.handles.pop(name, None):
            self._removed[name] = handle
        if (path := owner_of(name)) not in self._game.names_on:
            if self.paths.get(key := id(self._game.things.pop(path, None))) == path:
                del self.paths[key]  # or else the object has come back, under another path
            self.squads.pop(path, None)
            if isinstance(self._world, NoWorld):
                self._world._forget(path)

    def rebind(self) -> None:
        """Leads each handle to the instance that now has its name."""
        game = self._game
        for name, handle in [] if game.is_past else list(self.handles.items()):
            member = game.members.get(name)
            is_there = member and member.source == handle._class.SOURCE
            if not is_there and handle._graph is not None:
                self._removed[name] = self.handles.pop(name)
        for name, graph in game.graphs.items():
            handle = self.handles[name] = self.named(name, type(graph))
            handle._graph = graph
        self.paths = {id(thing): path for path, thing in game.things.items()}
        self.squads |= {owner_of(name): each.squad for name, each in game.members.items()}

    def path_of(self, thing: Any) -> str:
        """Raises `LookupError`."""
        if not (path := self.paths.get(id(thing)) or self._world.path(thing)):
            raise LookupError(f"{thing!r:.60} is not one of the world's objects")
        return path

    def address_of(self, to: Any) -> str:
        """What an event is addressed to, for an object, its path or a handle."""
        if type(to) is Handle:
            return to._name
        if not isinstance(to, str):
            return self.path_of(to)
        if to != EVERYONE and self.thing_at(to) is None and to not in self._game.names_on:
            is_gone = getattr(self._world, "is_gone", None)
            if not (is_gone and is_gone(to)):
                raise LookupError(f"there is no object {to!r} in the world")
        return to

    def thing_at(self, path: str) -> Any | None:
        """The object at a path, if there is one."""
        things = self._game.things
        return things[path] if path in things else self._world.find(path)


def _names(graph: type[Graph], path: str) -> Iterator[str]:
    stem = PurePosixPath(graph.SOURCE.rpartition(":")[2]).name.partition(".")[0].replace("#", "_")
    for count in itertools.count(1):
        numbered = f"{stem}.{count}" if count > 1 else stem
        yield f"{path}/{numbered}" if path else f"{numbered}/{stem}"
