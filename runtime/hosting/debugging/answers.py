"""Stands between nodes and the host's world: records its answers, and gives them to a replay."""

from collections.abc import Callable
from typing import Any

from ...replay.player import Player, UnansweredError
from ..game import HostedGame
from ..stage import Method, NoWorld
from .likenesses import Likeness, forget
from .packing import VECTORS, Packer

# The methods of the protocols that change nothing, and those that answer nothing.
_QUESTIONS = frozenset(
    {
        *("find", "path", "position", "forward", "local", "nearest", "tagged", "inside", "is_gone"),
        *("path_map", "style", "bounds", "in_region", "on_ray", "cast_ray", "middle", "frame"),
        *("overlapping", "velocity", "angular_velocity", "acceleration", "force", "mass"),
        *("kinetic_energy", "is_on_foot", "has_met", "grounded", "camera", "camera_axes"),
        "object",  # which is `Context`'s
    }
)
_ORDERS = frozenset({"move", "face"})
FORGOTTEN_AFTER = 120  # ticks in which no node has been given an object


class Answers:
    """For one game."""

    def __init__(self, game: HostedGame, path_of: Callable[[int], str | None]) -> None:
        self._game, self._path_of = game, path_of
        self.met: dict[int, tuple[str, Any, int]] = {}  # by id: an object's path, it, and when
        self._packer = Packer(game, path_of, self._meet)
        self._last: dict[str, Any] = {}  # that a replay got to each question

    def taped(self, name: str, method: Method) -> Method:
        """For `Stage`."""
        if name == "path":
            return self.harmless(name, method)
        game, is_order, harmless = self._game, name in _ORDERS, self.harmless(name, method)

        def ask(*args: Any, **kwargs: Any) -> Any:
            tape: Any = game._tape
            if game.is_past:
                if args and type(args[0]) is Likeness and name not in _QUESTIONS:
                    forget(args[0])  # the host's method may have changed it
                is_replay = isinstance(tape, Player) and not is_order
                return self._replayed(tape, name, args) if is_replay else harmless(*args, **kwargs)
            if is_order or tape is None or (answers := tape._answers) is None:
                return method(*args, **kwargs)
            try:
                result = method(*args, **kwargs)
            except Exception as error:
                answers.append((self._question(name, args), ["error", repr(error)]))
                raise
            answers.append((self._question(name, args), self._packer.answer(result, name)))
            return result

        return ask

    def harmless(self, name: str, method: Method) -> Method:
        """For `Stage`, in a rehearsal. It asks the host, but has it do nothing."""
        if name == "path":  # a ghost knows its own
            return lambda thing: thing._path if type(thing) is Likeness else method(thing)
        if name not in _QUESTIONS and not name.startswith("."):
            return lambda *_, **__: None

        def ask(*args: Any, **kwargs: Any) -> Any:
            result = method(*map(self._real, args), **kwargs)
            return self._packer.unpacked(self._packer.answer(result, name))

        return ask

    def forget(self) -> None:
        """Lets go of the objects that nodes have stopped asking about, and of the replay's own."""
        if self.met:
            oldest = self._game.clock.tick - FORGOTTEN_AFTER
            self.met = {key: each for key, each in self.met.items() if each[2] >= oldest}
        self._packer.copies.clear()
        self._last.clear()

    def _question(self, name: str, args: tuple[Any, ...]) -> str:
        """With its subject, so that a replay which asks a little more is still answered."""
        if not args or (kind := type(first := args[0])) in VECTORS:
            return name
        if kind is str or kind is Likeness:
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
        return self._packer.unpacked(answer)

    def _meet(self, value: Any) -> str:
        """The path of one of the world's objects, and else the empty one."""
        if (path := self._path_of(id(value))) is not None:
            return path
        if isinstance(self._game.host, NoWorld):  # whose `path` would take it on
            return ""
        try:
            path = self._game.host.path(value)
        except Exception:  # noqa: BLE001 (it is some other thing of the host's)
            return ""
        if not (path and isinstance(path, str)):
            return ""
        self.met[id(value)] = path, value, self._game.clock.tick
        return path

    def _real(self, value: Any) -> Any:
        if type(value) is Likeness:
            thing = self._game.things.get(value._path)
            return self._game.host.find(value._path) if thing is None else thing
        return type(value)(map(self._real, value)) if type(value) in (list, tuple) else value
