"""Stands between nodes and the host's world: records its answers, and gives them to a replay."""

import numbers
from collections.abc import Callable
from typing import Any

from ...errors import WireworkError
from ...graph import ATOMS
from ...maths import Color, Quat, Vec2, Vec3
from ...replay.player import Player, UnansweredError
from ..game import HostedGame
from ..ghosts import Ghost
from ..stage import Method

# The methods of the protocols that change nothing, and those that answer nothing.
_QUESTIONS = frozenset(
    {
        *("find", "path", "position", "forward", "local", "nearest", "tagged", "inside", "is_gone"),
        *("path_map", "style", "bounds", "in_region", "on_ray", "cast_ray", "middle", "frame"),
        *("overlapping", "velocity", "angular_velocity", "acceleration", "force", "mass"),
        *("kinetic_energy", "is_on_foot", "has_met", "grounded", "camera", "camera_axes"),
    }
)
_ORDERS = frozenset({"move", "face"})
_VECTORS = frozenset({Vec2, Vec3, Color, Quat})
FORGOTTEN_AFTER = 120  # ticks in which no node has been given an object


class Answers:
    """An answer is packed as an atom, a vector, or a list that starts with what it holds."""

    def __init__(self, game: HostedGame, path_of: Callable[[int], str | None]) -> None:
        self._game, self._path_of = game, path_of
        self.met: dict[int, tuple[str, Any, int]] = {}  # by id: an object's path, it, and when
        self._records: list[type] = []  # the named tuples
        self._maps: list[Any] = []
        self._copies: dict[int, Any] = {}  # of the maps, for a replay to paint on
        self._last: dict[str, Any] = {}  # that a replay got to each question

    def taped(self, name: str, method: Method) -> Method:
        """For `Stage`."""
        if name == "path":  # a ghost knows its own
            return method
        game, is_order, harmless = self._game, name in _ORDERS, self.harmless(name, method)

        def ask(*args: Any, **kwargs: Any) -> Any:
            tape: Any = game._tape
            if game.is_past:
                is_replay = isinstance(tape, Player) and not is_order
                return self._replayed(tape, name, args) if is_replay else harmless(*args, **kwargs)
            if is_order or tape is None or (answers := tape._answers) is None:
                return method(*args, **kwargs)
            try:
                result = method(*args, **kwargs)
            except Exception as error:
                answers.append((self._question(name, args), ["error", repr(error)]))
                raise
            answers.append((self._question(name, args), self._packed(result, name)))
            return result

        return ask

    def harmless(self, name: str, method: Method) -> Method:
        """For `Stage`, in a rehearsal. It asks the host, but has it do nothing."""
        if name not in _QUESTIONS and not name.startswith("."):
            return lambda *_, **__: None

        def ask(*args: Any, **kwargs: Any) -> Any:
            return self._unpacked(self._packed(method(*map(self._real, args), **kwargs), name))

        return ask

    def forget(self) -> None:
        """Lets go of the objects that nodes have stopped asking about, and of the replay's own."""
        if self.met:
            oldest = self._game.clock.tick - FORGOTTEN_AFTER
            self.met = {key: each for key, each in self.met.items() if each[2] >= oldest}
        self._copies.clear()
        self._last.clear()

    def _question(self, name: str, args: tuple[Any, ...]) -> str:
        """With its subject, so that a replay which asks a little more is still answered."""
        if not args or (kind := type(first := args[0])) in _VECTORS:
            return name
        if kind is str or kind is Ghost:
            return f"{name} {first}".rstrip()
        path = self._path_of(id(first)) or self.met.get(id(first), ("",))[0]
        return f"{name} {path}".rstrip()

    def _replayed(self, player: Player, name: str, args: tuple[Any, ...]) -> Any:
        question = self._question(name, args)
        try:
            answer = self._last[question] = player.ask(question, lambda: None)
        except UnansweredError:
            if name not in _QUESTIONS or question not in self._last:
                raise
            answer = self._last[question]
        return self._unpacked(answer)

    def _packed(self, value: Any, name: str = "") -> Any:
        if (kind := type(value)) in ATOMS:
            return value
        if kind in _VECTORS:
            return kind(value)
        if (path := self._path_of(id(value))) is not None:
            return ["object", path]
        if name == "path_map":
            return ["map", _place_in(self._maps, value)]
        if isinstance(value, numbers.Real):
            return int(value) if isinstance(value, numbers.Integral) else float(value)
        if kind is dict:
            return ["dict", *map(self._packed, value.items())]
        if kind in (list, tuple):
            return [kind.__name__, *map(self._packed, value)]
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return ["record", _place_in(self._records, kind), *map(self._packed, value)]
        try:
            path = self._game.host.path(value)
        except Exception:  # noqa: BLE001 (it is some other thing of the host's)
            path = ""
        if not (path and isinstance(path, str)):
            return ["object", ""]
        self.met[id(value)] = path, value, self._game.clock.tick
        return ["object", path]

    def _unpacked(self, answer: Any) -> Any:
        match answer:
            case list(["object", path]):
                return self._game.ghost(path)
            case list(["map", index]):
                if index not in self._copies:
                    self._copies[index] = copy = self._maps[index]._unpainted()
                    copy.restore(self._maps[index].snapshot())
                return self._copies[index]
            case list(["record", index, *items]):
                return self._records[index](*map(self._unpacked, items))
            case list(["error", text]):
                raise WireworkError(f"the host's world raised {text}")
            case list([kind, *items]):
                return _CONTAINERS[kind](map(self._unpacked, items))
            case _:
                return answer

    def _real(self, value: Any) -> Any:
        if type(value) is Ghost:
            thing = self._game.things.get(value._path)
            return self._game.host.find(value._path) if thing is None else thing
        return type(value)(map(self._real, value)) if type(value) in (list, tuple) else value


_CONTAINERS: dict[str, Any] = {"dict": dict, "list": list, "tuple": tuple}


def _place_in(known: list[Any], value: Any) -> int:
    for index in reversed(range(len(known))):
        if known[index] is value:
            return index
    known.append(value)
    return len(known) - 1
