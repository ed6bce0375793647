"""Takes down all that enters a game. A `Recorder` puts it in a file, and a `Timeline` in memory."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar

from .. import tape
from ..errors import SnapshotError, WireworkError
from ..events import Event
from ..game import Game
from ..plain_data import to_plain
from .entries import Answer, Deed, Failure, Move, Reel, Seen, Step, Still, decoded, encoded, packed
from .witness import Witness

MOVES_A_REEL = 60
_QUICK, _TICKS_UNTIMED = 0.005, 6  # seconds; and one in seven is out of step with most intervals

Result = TypeVar("Result")
_NOTHING = Seen()


def made_on(make: Callable[[], Game], fit: Callable[[Game], tape.Tape]) -> Game:
    """Calls `make`, and gives the game a tape before any of its graphs starts."""

    def fit_once(game: Game) -> tape.Tape:
        tape.fitting.set(None)
        return fit(game)

    token = tape.fitting.set(fit_once)
    try:
        return make()
    finally:
        tape.fitting.reset(token)


class Recording:
    """It records whoever steps the game, until it is closed.

    Args:
        game: A game at any point, or what makes one. Only a recording of the second sort is
            replayed in a new game, and so shows edits to scenes and to starting values.
        extras: Plain data for the header.
        watch: Look for changes from outside before each move, as `replaced` would tell of: to
            variables, states, poses, objects, waiting events, and through the world's physics.
            See `watching` for the rest.
    """

    def __init__(
        self,
        game: Game | Callable[[], Game],
        *,
        extras: Mapping[str, Any] | None = None,
        watch: bool = False,
    ) -> None:
        self.extras = dict(extras or {})
        self._watch = watch
        self._move: Move | None = None  # that is under way
        self._opening: list[Answer] | None = None
        self._answers: list[Answer] | None = None  # where they go just now
        self._is_replaced = False
        self._is_hurrying = self._is_blind = False  # see `run`
        if callable(game):
            self._answers = self._opening = []
            game = made_on(game, lambda _: self)
            self._answers = None
        self.game = game
        self._attach(game)
        self._seed, self._level = game.seed, game.level
        self._tick = self._reel_tick = self._still_tick = game.clock.tick
        self._moves: list[Move] = []
        self._still_cost = self._last_still_cost = 0.0  # seconds of the processor, for a snapshot
        self._work = 0.0  # and for the moves since the last
        self._tick_cost, self._untimed = 0.0, 0
        self._witness: Witness | None = None

    @property
    def tick(self) -> int:
        """Where the game is. It is the game's own tick, unless a restore has set that."""
        return self._tick

    def replaced(self, game: Game | None = None) -> None:
        """Says that the state was changed from outside, or that another game has taken its place.

        One snapshot is taken for any number of such changes, before the next move.
        """
        if game and game is not self.game:
            self._attach(game)
            self.game._tape, self.game = None, game
        self._is_replaced = True

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Calls `replaced` if the block changes anything at all. That takes two snapshots."""
        before = encoded(self.game.snapshot())
        try:
            yield
        finally:
            if encoded(self.game.snapshot()) != before:
                self.replaced()

    def prepare(self) -> None:
        """Does now what the next move begins with, to tell its `SnapshotError` from a node's."""
        self._notice()
        if self._is_replaced:
            self._take_still(replaces=True)
        if self._witness is None:
            self._witness = self._witness_of(self.game)

    def settle(self) -> None:
        """Hands on all that it holds."""
        self._notice()
        if self._is_replaced:
            with contextlib.suppress(SnapshotError):  # an error has left a graph between states
                self._take_still(replaces=True)
        self._end_reel()

    def run(self, ticks: int, step: Callable[[], None]) -> None:
        """Calls `step` for ticks that no change from outside comes between, at less cost.

        The evidence of them all is taken after the last, so a replay compares only that one.
        """
        if not ticks:
            return
        self.prepare()
        self._is_hurrying = self._is_blind = True
        try:
            for _ in range(ticks - 1):
                step()
            self._is_blind = False
            step()
        finally:
            self._is_hurrying = self._is_blind = False

    def close(self) -> None:
        """Lets go of the game."""
        if self.game._tape is self:
            self.game._tape = None
            self.settle()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # What the game calls.

    def step(self) -> None:
        """See `Tape`."""
        if self._move:
            raise WireworkError("a game that is being recorded can't be stepped within a tick")
        if not self._is_hurrying:
            self.prepare()
        self._tick += 1
        self._make(Step(self._tick, self._signals()), self.game._tick)
        if not (self._is_replaced or self._is_blind) and self._wants_still():
            self._take_still(replaces=False)

    def news(self) -> list[Event]:
        """See `Tape`."""
        game, step = self.game, self._move
        events = game._news()
        assert isinstance(step, Step)
        if events or game._levels.taken:
            step.jobs, step.loads = list(game.world._jobs.taken), list(game._levels.taken)
        self._begun(step)
        return events

    def deed(
        self, name: str, args: Sequence[Any], kwargs: Mapping[str, Any], do: Callable[[], Result]
    ) -> Result:
        """See `Tape`."""
        if self._answers is not None:  # it comes from inside the game
            return do()
        try:
            deed = decoded(encoded(Deed(self._tick, name, list(args), dict(kwargs))), Deed)
        except TypeError:
            self.replaced()
            return do()
        if not self._is_hurrying:
            self.prepare()
        self._begun(deed)
        return self._make(deed, do)

    def ask(self, question: str, answer: Callable[[], Any]) -> Any:
        """See `tape.ask`."""
        if (answers := self._answers) is None:
            return answer()
        given = to_plain(answer(), question)
        answers.append((question, to_plain(given, question)))
        return given

    # What a subclass fills in.

    def _keep(self, reel: Reel) -> None:
        raise NotImplementedError

    def _wants_still(self) -> bool:
        raise NotImplementedError

    def _begun(self, move: Move) -> None:
        """What enters a move at its start is known, and no graph has run."""

    def _ended(self, move: Move) -> None:
        """A move is whole."""

    def _signals(self) -> list[Any]:
        return self.game.input._door.waiting[:]

    def _witness_of(self, game: Game) -> Witness:
        return Witness(game)

    # The rest.

    def _attach(self, game: Game) -> None:
        if game._tape not in (None, self):
            raise WireworkError("this game is being recorded already")
        game._tape = self

    def _begin(self) -> None:
        """Takes the first snapshot, or lets go of the game and raises."""
        try:
            self._take_still(replaces=True)
        except BaseException:
            self.game._tape = None
            raise

    def _notice(self) -> None:
        if self._watch and (witness := self._witness):
            is_nudged = self.game.world._is_nudged  # which a look clears
            if witness.look(everywhere=True) != _NOTHING or is_nudged:
                self.replaced()

    def _make(self, move: Move, do: Callable[[], Result]) -> Result:
        is_timed = not self._untimed or not isinstance(move, Step)
        self._move, self._answers, began = move, move.answers, is_timed and time.thread_time()
        try:
            return do()
        except Exception as error:
            move.failure = Failure.of(error)
            raise
        except BaseException:  # it was broken off at a point that no replay can find
            self._is_replaced = True
            raise
        finally:
            self._move = self._answers = None
            self._work += self._timed(move, began) if is_timed else self._tick_cost
            self._untimed -= not is_timed
            if self._witness and not (self._is_replaced or self._is_blind):
                move.seen = self._witness.look()
            self._moves.append(move)
            self._ended(move)
            if len(self._moves) >= MOVES_A_REEL:
                self._end_reel()

    def _timed(self, move: Move, began: float) -> float:
        """Asking the system for the time is dear, so a quick tick stands for the next few."""
        cost = time.thread_time() - began
        if isinstance(move, Step):
            self._tick_cost = cost
            self._untimed = _TICKS_UNTIMED if cost < _QUICK else 0
        return cost

    def _end_reel(self) -> None:
        if self._moves:
            reel = Reel(self._reel_tick, self._tick, moves=packed(self._moves))
            self._moves, self._reel_tick = [], self._tick
            self._keep(reel)

    def _take_still(self, *, replaces: bool) -> None:
        self._end_reel()
        if replaces or self._witness is None:
            self._witness = self._witness_of(self.game)
        else:
            self._witness.look(everywhere=True)
        try:
            still = self._still(self._witness)
        except SnapshotError:
            if replaces:
                raise
            return  # being recorded must not stop a game, and the next may succeed
        finally:
            self._still_tick, self._work = self._tick, 0.0
        self._is_replaced = False
        self._keep(Reel(self._tick, self._tick, still, replaces))

    def _still(self, witness: Witness) -> bytes:
        began = time.thread_time()
        still = packed(Still(self.game.snapshot(), witness.all_values()))
        self._note_still_cost(time.thread_time() - began)
        return still

    def _note_still_cost(self, seconds: float) -> None:
        """The less of the last two. One that met an import or a garbage collection says nothing."""
        self._still_cost, self._last_still_cost = min(seconds, self._last_still_cost), seconds
