"""The input of a graph that has no game."""

from collections.abc import Sequence

from ..maths import Vec2
from ..protocols import Reading


class Idle:
    """Nobody is playing. It knows no input map, so no name is wrong."""

    def read(self, name: str) -> Reading:
        return Reading(False, False, False, 0, Vec2())

    def presses(self, names: Sequence[str]) -> Sequence[tuple[int, str]]:
        return ()

    def position(self) -> Vec2:
        return Vec2(0.5)

    def _nothing(self, *_: object) -> None:
        pass

    def _no_name(self, *_: object) -> str:
        return ""

    under = dragging = capture = rebind = reset = listen = _nothing
    bound = caught = _no_name
