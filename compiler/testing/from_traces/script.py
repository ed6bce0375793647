"""What a test does to its game, apart from what it expects. It can be performed, or written out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ....runtime import Vec3
from ....runtime.errors import WireworkError
from ....runtime.solo import NAME
from ....runtime.testing.games import GameUnderTest
from ..harness import Harness


class NoTestError(WireworkError):
    """Why a run can't be saved as a test."""


class Cue(NamedTuple):
    """One line that acts on the game, after a tick."""

    tick: int
    verb: Literal["input", "game", "tell", "set", "share", "teleport"]
    name: str  # a method's, or else the event's, the variable's or the object's
    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = {}
    graph: str = ""  # that is told, or whose variable is set

    def perform(self, game: GameUnderTest) -> None:
        """Does what its line does."""
        match self.verb:
            case "input":
                getattr(game.input, self.name)(*self.args)
            case "game":
                getattr(game, self.name)(*self.args, **self.kwargs)
            case "tell":
                game.graph(self.graph).send(self.name, **self.kwargs)
            case "set":
                game.graph(self.graph)[self.name] = self.args[0]
            case "share":
                game.variables[self.name] = self.args[0]
            case "teleport":
                game.world.teleport(game.object(self.name), Vec3(self.args[0]))


@dataclass
class Script:
    """Its ticks are the game's own."""

    test_file: Path
    is_alone: bool
    args: tuple[str, ...]  # of `wirework.graph` or `wirework.game`
    kwargs: dict[str, Any]
    stored: Path | None = None  # the state that it starts from
    start: int = 0
    end: int = 0
    cues: list[Cue] = field(default_factory=list)

    def load(self, wirework: Harness) -> GameUnderTest:
        """Its game, at `start`. Nothing records it, since nobody will open a trial."""
        if self.is_alone:
            game = wirework.graph(*self.args, **self.kwargs)._session.running()
        else:
            game = wirework.game(*self.args, **self.kwargs)
        game._recording.close()
        if self.stored and self.is_alone:
            game.graph(NAME).restore(self.stored)
        elif self.stored:
            game.load(self.stored)
        return game
