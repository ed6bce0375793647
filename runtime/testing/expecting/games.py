"""What can be expected of a whole game, and of one of its objects."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...maths import Vec3, normalize
from ...world import GameObject
from ..games import PICTURE_SIZE, GameUnderTest
from ..history import shown
from ..names import require
from ..pictures import MEAN, WORST
from ..session import Session, unmet
from .base import EventExpectation, Expectation, Terms

if TYPE_CHECKING:
    from ...render import Quality, Size

__tracebackhide__ = True

_MIB = 2**20
_DEAREST_TOLD = 5
_OBJECT_VALUES = ("position", "rotation", "scale", "visible", "tint")
Point = Vec3 | Sequence[float]


class GameExpectation(EventExpectation):
    """`expect(game)`. Its events are those of all its graphs and crowds, and the engine's."""

    def __init__(self, game: GameUnderTest, terms: Terms) -> None:
        super().__init__(game._session, "the game", terms, None)
        self._game = game

    def to_have(self, values: Mapping[str, Any] | None = None, /, **named: Any) -> None:
        """Its variables with `scope = "game"` are these. A function is a test."""

        def read(name: str) -> Any:
            require("the game", "variable", name, self._game.variables)
            return self._game.variables[name]

        self._have({**(values or {}), **named}, read)

    def to_match_picture(
        self,
        name: str,
        *,
        size: "Size" = PICTURE_SIZE,
        quality: "Quality" = "high",
        mean: float = MEAN,
        worst: float = WORST,
    ) -> None:
        """It looks like `pictures/NAME.png`, beside the test file. This needs OpenGL.

        Args:
            name: The stored picture's.
            size: The width and height to draw at.
            quality: The tier to draw at.
            mean: The most FLIP error, from 0 to 1, over the whole picture.
            worst: The most in any patch of 8 by 8 pixels.
        """
        if self._terms[:2] != (None, None) or self._terms.ticks:
            raise TypeError("a picture is of one moment. Run the game to that first")
        if fault := self._session.album.fault(name, self._game.picture(size, quality), mean, worst):
            when = f"At tick {self._game.tick}"
            raise unmet(f"{when} the game doesn't look like {name!r}: {fault}")

    def to_simplify(
        self,
        *nodes: str | Sequence[str],
        loss: float | None = None,
        efficiency: float = 1.0,
        frames: int = 1,
        alone: bool = False,
        size: "Size | None" = None,
        quality: "Quality" = "high",
    ) -> None:
        """By the meter, each node, or with none named each that has a step, keeps to some bounds.

        `loss` is the most, as a share: 0.01 is 1%. `efficiency` is the least, and 0 asks nothing
        of the machine's speed. The rest are as for `game.measure`.
        """
        from ..metering import faults_of

        if self._terms[:2] != (None, None) or self._terms.ticks:
            raise TypeError("the meter starts now. Run the game first, and give `frames` for more")
        if loss is not None and not 0 <= loss < 1:
            raise ValueError(f"`loss` is a share from 0 to under 1, not {loss}: 3% is 0.03")
        when, folder = f"At tick {self._game.tick}", self._session.album.failures
        readings = self._game.measure(
            *nodes, frames=frames, alone=alone, size=size, quality=quality
        )
        if not readings:
            raise unmet(
                "No node of the pipeline culls or simplifies. Add "
                "wirework:tiers/visibility.graph.toml, and wire it to an output `objects`"
            )
        if faults := [e for each in readings for e in faults_of(each, loss, efficiency, folder)]:
            raise unmet("\n".join([*faults, "", f"{when} the meter read:", *map(str, readings)]))

    def to_cost_at_most(
        self,
        *,
        draws: int | None = None,
        triangles: int | None = None,
        mebibytes: float | None = None,
        size: "Size | None" = None,
        quality: "Quality" = "high",
    ) -> None:
        """A frame, of the project's size unless one is given, keeps to a budget. It needs no GPU.

        `mebibytes` is the memory of the passes' images.
        """
        given = {"draws": draws, "triangles": triangles, "MiB": mebibytes}
        if not (limits := {unit: most for unit, most in given.items() if most is not None}):
            raise TypeError("give a budget: `draws`, `triangles` or `mebibytes`")

        def look() -> str | None:
            bill, lines = self._game._bill(size, quality), []
            totals = {"draws": bill.draws, "triangles": bill.triangles, "MiB": bill.memory / _MIB}
            for unit in (unit for unit, most in limits.items() if totals[unit] > most):
                shares = {
                    name: cost.bytes / _MIB if unit == "MiB" else getattr(cost, unit)
                    for name, cost in bill.passes.items()
                }
                dearest = sorted(shares, key=lambda name: -shares[name])[:_DEAREST_TOLD]
                parts = ", ".join(f"{name} {round(shares[name], 1):,}" for name in dearest)
                lines.append(f"a frame takes {round(totals[unit], 1):,} {unit} (most: {parts})")
            return ", and ".join(lines) or None

        budget = ", ".join(f"{most:,} {unit}" for unit, most in limits.items())
        _Budget(self._session, self._subject, self._terms, None)._hold(
            f"to cost at most {budget}", look
        )


class _Budget(Expectation):
    def _fail(self, message: str) -> None:  # no graph's story bears on it
        raise unmet(f"at tick {self._session.running().tick}, {message}")


class ObjectExpectation(Expectation):
    """`expect(game.object("door"))`. Places and directions are in the world's space."""

    def __init__(self, thing: GameObject, terms: Terms) -> None:
        sessions = [e for e in Session.living if e.game and e.game.world is thing._world]
        if not (session := sessions[0] if sessions else Session.active):
            raise TypeError("this object is in no game of the `wirework` fixture")
        super().__init__(session, repr(thing.path), terms, None)
        self._path, self._game = thing.path, session.running()

    def to_be_at(self, point: Point) -> None:
        """It is no farther from a point than the `tolerance`, in metres."""

        def look() -> str | None:
            if not (thing := self._now()):
                return "it is gone"
            gap = math.dist(place := self._game.world.position(thing), Vec3(*point))
            is_near = gap <= self._terms.tolerance
            return None if is_near else f"it is at {shown(place)}, {gap:.3g} m away"

        self._hold(f"to be at {shown(point)} ± {self._terms.tolerance:g}", look)

    def to_face(self, direction: Point) -> None:
        """It looks that way, within the `tolerance`, which is about an angle in radians."""

        def look() -> str | None:
            if not (thing := self._now()):
                return "it is gone"
            gap = math.dist(forward := self._game.world.forward(thing), normalize(Vec3(*direction)))
            return None if gap <= self._terms.tolerance else f"it faces {shown(forward)}"

        self._hold(f"to face {shown(direction)} ± {self._terms.tolerance:g}", look)

    def to_have(self, **values: Any) -> None:
        """Its own `position`, `rotation`, `scale`, `visible` or `tint`, relative to its parent."""

        def read(name: str) -> Any:
            require("an object", "value", name, _OBJECT_VALUES)
            return getattr(self._now() or self._session.fail(f"{self._subject} is gone"), name)

        self._have(values, read)

    def to_be_playing(self, motion: str) -> None:
        """It, or its nearest animated descendant, was asked for a motion, and hasn't left it."""
        self._be_playing(self._path, motion, True)

    def not_to_be_playing(self, motion: str) -> None:
        """The opposite of `to_be_playing`."""
        self._be_playing(self._path, motion, False)

    def to_be_gone(self) -> None:
        """It has been destroyed."""
        self._hold("to be gone", lambda: "it is still there" if self._now() else None)

    def _now(self) -> GameObject | None:
        return self._game.world.find(self._path)
