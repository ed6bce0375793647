"""Makes recorded moves in a game, with the recorded answers, and with no effect outside it."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ..errors import SnapshotError, WireworkError
from ..events import Event
from ..game import Game
from ..levels.levels import Report
from ..moved_files import present
from ..player_settings import OPENING, starting_with
from .entries import Answer, Deed, Move, Step, TraceError
from .recording import made_on

DEEDS = frozenset(
    {"send", "spawn", "destroy", "load_level", "preload_level", "quit", "pause", "resume"}
)
_NAME_FILES = frozenset({"spawn", "load_level", "preload_level"})

Result = TypeVar("Result")


class UnansweredError(WireworkError):
    """A replay has asked what its recording didn't."""


class Player:
    """The tape of a game that is being replayed."""

    def __init__(self) -> None:
        self._step = Step(0)
        self._answers: list[Answer] = []
        self._game: Game

    def make_game(self, make: Callable[[], Game], answers: Sequence[Answer]) -> Game:
        """A new game, whose graphs get some answers as they start."""
        self._answers = list(answers)
        had_player = any(question == OPENING for question, _ in answers)
        with starting_with((lambda _: {}) if had_player else None):  # the answer takes its place
            game = made_on(make, lambda _: self)
        game._tape = None
        return game

    @contextlib.contextmanager
    def playing(self, game: Game) -> Iterator[None]:
        """Cuts a game off from its recorder, its threads and its player's files."""
        door = game.input._door
        on_change, game.preferences._on_change = game.preferences._on_change, None
        before = game._tape, game.threaded, door.on_rebound
        self._game, game._tape, game.world._jobs.threaded, door.on_rebound = game, self, False, None
        try:
            yield
        finally:
            game._tape, game.world._jobs.threaded, door.on_rebound = before
            game.preferences._on_change = on_change

    def play(self, move: Move) -> Exception | None:
        """Makes a move, within `playing`, and gives the error that came of it."""
        if isinstance(move, Deed) and move.name not in (*DEEDS, "tell"):
            raise TraceError(f"the trace holds a call of {move.name[:80]!r}, which no game has")
        game, self._answers = self._game, list(move.answers)
        try:
            if isinstance(move, Step):
                self._step, game.input._door.waiting = move, []
                game.input._door.feed(move.signals)
                if not game.finished:
                    game._tick()
            elif move.name == "tell":
                name, event = move.args
                game.graphs[name].send(event, **move.kwargs)
            else:
                args = move.args
                if move.name in _NAME_FILES and args:  # which may have been moved since
                    args = [present(args[0], Path(game.folder), game.settings.renamed), *args[1:]]
                getattr(game, move.name)(*args, **move.kwargs)
        except Exception as error:  # noqa: BLE001 (a node may raise anything)
            return error
        return None

    # What the game calls.

    def step(self) -> None:
        """See `Tape`."""
        raise WireworkError("a game can't be stepped while it is being replayed")

    def news(self) -> list[Event]:
        """See `Tape`."""
        game, step = self._game, self._step
        game.world._jobs.given = step.jobs
        game._levels.given = [Report(*each) for each in step.loads]
        return game._news()

    def deed(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any], do: Callable[[], Result]
    ) -> Result:
        """See `Tape`."""
        return do()

    def ask(self, question: str, answer: Callable[[], Any]) -> Any:
        """See `tape.ask`."""
        for index, (asked, _) in enumerate(self._answers):
            if asked == question:
                return self._answers.pop(index)[1]
        raise UnansweredError(f"the recording has no answer here to {question!r}")

    def replaced(self) -> None:
        """See `Tape`."""


def fit_in(game: Game, snapshot: Mapping[str, Any]) -> list[str]:
    """Restores a snapshot that may be from before an edit, and says what didn't fit."""
    try:
        game.restore(snapshot)
    except SnapshotError:
        from ..reloading import restore_fitted

        return restore_fitted(game, snapshot)
    return []
