"""The host's world as nodes see it: with what a game adds, and with room for a recorder."""

import contextlib
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ..blackboard import Blackboard
from ..errors import WireworkError
from .ghosts import Ghost, Nobody

if TYPE_CHECKING:
    from .game import HostedGame

Method = Callable[..., Any]
_WALKERS_WISHES = "is_on_foot", "has_met", "gives_up"
_NO_WORLD = "the graph asks about the world, and its runner has none. Make it as Runner(world)"


class NoWorld:
    """For a runner that was given none. Its objects are known by the order in which they came."""

    def __init__(self) -> None:
        self._things: dict[str, Any] = {}
        self._paths: dict[int, str] = {}
        self._count = 0

    def path(self, thing: Any) -> str:
        """Text stands for itself."""
        if isinstance(thing, str):
            self._things[thing] = thing
            return thing
        if id(thing) not in self._paths:
            self._count += 1
            path = self._paths[id(thing)] = f"{type(thing).__name__}.{self._count}"
            self._things[path] = thing
        return self._paths[id(thing)]

    def find(self, path: str) -> Any | None:
        """See `Positions`."""
        return self._things.get(path)

    def _forget(self, path: str) -> None:
        self._paths.pop(id(self._things.pop(path, None)), None)

    def _refuse(self, *_: object) -> NoReturn:
        raise WireworkError(_NO_WORLD)

    position = forward = move = face = _refuse


class Stage:
    """Each has a class of its own, since nodes learn from a world's class what it can do."""

    _game: "HostedGame"

    @classmethod
    def of(cls, game: "HostedGame") -> "Stage":
        """It calls the host's methods with nothing between."""
        stage = object.__new__(cls)
        vars(stage).update(_game=game, _clock=game.clock, _jobs=game._jobs)
        stage._pass_through(lambda _, method: method)
        return stage

    def _pass_through(self, wrap: Callable[[str, Method], Method]) -> None:
        host = self._game.host
        methods: dict[str, Any] = {
            name: staticmethod(wrap(name, getattr(host, name)))
            for name, member in inspect.getmembers(type(host), inspect.isroutine)
            if callable(member) and not name.startswith("_") and name != "variables"
        }
        path_of = methods["path"].__func__
        methods["path"] = staticmethod(
            lambda thing: thing._path if type(thing) in (Ghost, Nobody) else path_of(thing)
        )
        # Walkers look for these in every tick, and `__getattr__` is slow to say no.
        methods |= {name: None for name in _WALKERS_WISHES if not hasattr(host, name)}
        own = type(type(host).__name__, (Stage,), methods)  # messages name the host's class
        object.__setattr__(self, "__class__", own)
        vars(self)["_wrap"] = wrap

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self._game.host, name)
        if inspect.isroutine(value):
            return self._wrap(name, value)
        return self._wrap(f".{name}", lambda: value)()

    def __setattr__(self, name: str, value: Any) -> None:
        self._wrap(f"{name}=", functools.partial(setattr, self._game.host, name))(value)

    @property
    def _tape(self) -> Any:
        return self._game._tape

    @property
    def _folder(self) -> Path | None:
        """The project's, once a debugger has found it. Until then assets are beside the modules."""
        return self._game.folder if self._game.folder != Path() else None

    @functools.cached_property
    def _systems(self) -> "_Systems":
        return _Systems(self)

    def _looked_at(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def variables(self, thing: Any) -> Blackboard:
        """See `Blackboards`."""
        return self._game.boards.agents.get(self.path(thing)) or Blackboard()


class _Systems(dict[str, Any]):
    """Of a game's systems, only the probes can work on a host's objects."""

    def __init__(self, stage: Any) -> None:
        self._stage = stage

    def __missing__(self, name: str) -> Any:
        if name != "probes":
            raise WireworkError(f"{name} work in Wirework's own games, and not on a host's objects")
        from ..physics.probes import Probes

        return self.setdefault(name, Probes(self._stage))
