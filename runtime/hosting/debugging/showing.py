"""Shows an earlier tick in the host's own world, and puts that back as it was."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...maths import Vec3
from ...plain_data import to_plain
from ..worlds import HostWorld

Changes = dict[str, Any]  # None stands for what is no longer known
Pose = list[list[float]]  # a position and a direction, in the host's terms
_WHOLE = ""  # in place of a path
_NEAR = 1e-3


def scenery_of(host: Any, say: Callable[[str], None]) -> "Scenery":
    """The most that a world allows."""
    is_whole = all(callable(getattr(host, name, None)) for name in ("snapshot", "restore"))
    return WholeWorld(host) if is_whole else Poses(host, say)


class Scenery:
    """`known` is the world at the game's tick. It is kept with the recording."""

    can_branch = False  # the host's game can go on from a tick that is shown

    def __init__(self, host: Any) -> None:
        self._host = host
        self.known: dict[str, Any] = {}

    def changes(self, things: Iterable[tuple[str, Any]]) -> Changes:
        """How the world differs from what is known. `things` are those that graphs deal with."""
        now = self._looked_at(things)
        changed = {key: each for key, each in now.items() if self.known.get(key) != each}
        return changed | dict.fromkeys(self.known.keys() - now.keys())

    def note(self, changes: Changes) -> None:
        """Takes what `changes` gave."""
        self.known = {key: each for key, each in (self.known | changes).items() if each is not None}

    def show(self, things: Mapping[str, Any]) -> None:
        """Makes the world as it is known. `things` are those that have graphs at the present."""
        raise NotImplementedError

    def put_back(self) -> None:
        """Undoes `show`, once the game is at its present."""
        raise NotImplementedError

    def _looked_at(self, things: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        raise NotImplementedError


class WholeWorld(Scenery):
    """For one that has `snapshot` and `restore`."""

    can_branch = True

    def show(self, things: Mapping[str, Any]) -> None:
        """See `Scenery`."""
        if _WHOLE in self.known:
            self._host.restore(to_plain(self.known[_WHOLE], ""))  # a copy, which it may keep

    def put_back(self) -> None:
        """See `Scenery`."""
        self.show({})

    def _looked_at(self, things: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        return {_WHOLE: to_plain(self._host.snapshot(), f"{type(self._host).__name__}.snapshot")}


class Poses(Scenery):
    """For any other. Each move is checked, since the host's collisions may refuse it."""

    def __init__(self, host: Any, say: Callable[[str], None]) -> None:
        super().__init__(host)
        self._say = say
        self._homes: dict[str, tuple[Any, Pose]] = {}  # of the objects that have been moved
        self._is_refused = False

    def show(self, things: Mapping[str, Any]) -> None:
        """See `Scenery`."""
        self._send_home(self._homes.keys() - self.known.keys())
        for path, pose in self.known.items() if not self._is_refused else ():
            thing = things[path] if path in things else self._host.find(path)
            if thing is None or (now := self._pose_of(thing)) in (None, pose):
                continue
            self._homes.setdefault(path, (thing, now))
            if not self._put(thing, pose):
                self._is_refused = True
                self._say(
                    f"The world won't put {path} where it was, so objects stay where they are from "
                    f"now on. Give it a method `{self._placer}` that passes through everything."
                )
                self.put_back()
                return

    def put_back(self) -> None:
        """See `Scenery`."""
        self._send_home(self._homes)

    @property
    def _placer(self) -> str:
        return "place" if isinstance(self._host, HostWorld) else "teleport"

    def _send_home(self, paths: Iterable[str]) -> None:
        for path in list(paths):
            thing, home = self._homes.pop(path)
            if not self._put(thing, home):
                self._is_refused = True
                self._say(
                    f"The world wouldn't put {path} back at {tuple(home[0])}, so the game has been "
                    f"changed. Give it a method `{self._placer}` that passes through everything."
                )

    def _looked_at(self, things: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        return {path: pose for path, thing in things if (pose := self._pose_of(thing))}

    def _pose_of(self, thing: Any) -> Pose | None:
        host: Any = self._host
        try:
            if isinstance(host, HostWorld):  # whose own count of fractions and delays is left alone
                parts: Any = host.position_of(thing), host.direction_of(thing)
            else:
                parts = host.position(thing), host.forward(thing)
            return [[n if type(n) is int else float(n) for n in part] for part in parts]
        except Exception:  # noqa: BLE001 (an object needn't be anywhere, unless a node asks)
            return None

    def _put(self, thing: Any, pose: Pose) -> bool:
        host: Any = self._host
        position, direction = pose
        if isinstance(self._host, HostWorld):
            getattr(host, "place", host.set_position)(thing, tuple(position))
            host.set_direction(thing, tuple(direction))
        else:
            getattr(host, "teleport", host.move)(thing, Vec3(*position))
            host.face(thing, Vec3(*direction))
        now = self._pose_of(thing)
        return now is not None and math.dist(now[0], position) < _NEAR
