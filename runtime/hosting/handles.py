"""What a host holds of a graph, and what its callbacks are given."""

from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..actor import Actor
from ..errors import WireworkError
from ..graph import Graph
from .values import advice

if TYPE_CHECKING:
    from .driver import Driver

_RUNNERS_OWN = ("advance", "update", "restore")


class Handle:
    """Passes for an instance of its class. A reload or a restore puts another one behind it."""

    __slots__ = ("__weakref__", "_class", "_driver", "_graph", "_name")

    _class: type[Graph]
    _graph: Any  # None until it has started. After its removal, it is the last one
    _name: str
    _driver: "Driver"

    def __init__(self, driver: "Driver", name: str, graph: type[Graph]) -> None:
        self._driver, self._name, self._class, self._graph = driver, name, graph, None

    @property
    def __class__(self) -> type:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self._class

    def __getattr__(self, name: str) -> Any:
        if name in _RUNNERS_OWN:
            raise AttributeError(f"{self._name} is in a runner. Call the runner's `{name}`")
        if self._graph is None:
            raise WireworkError(f"{self._name} was added within a tick, and starts when that ends")
        return self._driver.shown(getattr(self._graph, name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in Handle.__slots__:
            object.__setattr__(self, name, value)
        else:
            self._driver.assign(self, name, value)

    def __dir__(self) -> list[str]:
        return dir(self._graph or self._class)

    def __repr__(self) -> str:
        return f"<{self._class.__name__} {self._name}>"

    def __call__(self, **inputs: Any) -> Any:
        if issubclass(self._class, Actor):
            raise TypeError(f"{self._name} runs in time, so it isn't called. Advance the runner")
        return self._driver.shown(self._driver.call(self, inputs))

    def send(self, event: str, /, **payload: Any) -> None:
        """See `Actor`."""
        if not issubclass(self._class, Actor):
            raise TypeError(f"{self._name} doesn't run in time, so it hears no events. Call it")
        self._driver.tell(self, event, payload)

    def stop(self) -> None:
        """As `Runner.remove`."""
        self._driver.remove(self)


@dataclass(frozen=True)
class Message:
    """An event that a graph has sent. Each field of its payload is an attribute too.

    Attributes:
        name: The event's whole name.
        sender: The object of the graph that sent it, or None if that has none.
        graph: That graph, as `Runner.add` gave it.
        to: The object that it is for, or None if it is for everyone or the world lacks that one.
        payload: The fields, by name.
    """

    name: str
    sender: Any
    graph: Any
    to: Any
    payload: Mapping[str, Any]

    def __getattr__(self, field: str) -> Any:
        if field in (payload := vars(self).get("payload", {})):
            return payload[field]
        name = vars(self).get("name")
        raise AttributeError(f"event {name!r} has no field {field!r}. {advice(field, payload)}")


class GameVariables(MutableMapping[str, Any]):
    """Those with `scope = "game"`. One that is set before any graph declares it starts so."""

    def __init__(self, driver: "Driver") -> None:
        self._driver = driver

    def _values(self) -> dict[str, Any]:
        board = self._driver.game.boards.game
        return board._unclaimed | board.values

    def __getitem__(self, name: str) -> Any:
        return self._driver.shown(self._values()[name])

    def __setitem__(self, name: str, value: Any) -> None:
        self._driver.share(name, value)

    def __delitem__(self, name: str) -> None:
        raise TypeError("a variable of the game can be set, but not deleted")

    def __iter__(self) -> Iterator[str]:
        return iter(self._values())

    def __len__(self) -> int:
        return len(self._values())

    def __repr__(self) -> str:
        return repr(dict(self))
