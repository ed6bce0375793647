"""Where a recorder, or a replay, stands between a game and all that is outside it.

A game that has no tape goes straight through, and imports nothing of `replay`.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar

from .events import Event

if TYPE_CHECKING:
    from .context import Context
    from .game import Game

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Tape(Protocol):
    """What a game tells of, and asks through."""

    def step(self) -> None:
        """Runs `Game._tick`."""

    def news(self) -> list[Event]:
        """The events of the jobs and loads that this tick learns of."""
        ...

    def deed(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any], do: Callable[[], Result]
    ) -> Result:
        """Does what a caller has asked of the game."""
        ...

    def ask(self, question: str, answer: Callable[[], Any]) -> Any:
        """See `ask`."""

    def replaced(self) -> None:
        """The state has been changed in some other way."""


# What gives the next game that is made its tape, since graphs may ask as they start.
fitting: ContextVar[Callable[["Game"], Tape | None] | None] = ContextVar("fitting", default=None)


def ask(context: "Context", question: str, answer: Callable[[], Any]) -> Any:
    """Gets plain data from outside the game, by calling `answer`. A recording keeps it.

    A replay gives back what the same question got at that point, and doesn't call `answer`. So
    that is also the place for an effect, such as writing a file, which must not happen again.
    """
    tape: Tape | None = getattr(context._agent.world, "_tape", None)
    return tape.ask(question, answer) if tape else answer()


def deed(
    method: Callable[Concatenate["Game", Arguments], Result],
) -> Callable[Concatenate["Game", Arguments], Result]:
    """Marks a method of `Game` that a replay calls again. It must be in `replay.player.DEEDS`."""

    @functools.wraps(method)
    def taped(game: "Game", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if game._tape is None:
            return method(game, *args, **kwargs)
        return game._tape.deed(method.__name__, args, kwargs, lambda: method(game, *args, **kwargs))

    return taped
