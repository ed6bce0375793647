"""Stops a game's world, while the graphs that are marked `while_paused` go on.

The game's clock always ticks, and the world's falls behind it by each paused tick. A tick is paused
or not as a whole, as things stand at its start. So the world goes through the same ticks, and
hears the same events in each, as if there had been no pause.
"""

import logging
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .events import Event, Held
from .input.pausing import InputAtPause, is_input, resume_input, set_input_aside

if TYPE_CHECKING:
    from .game import Game

MAX_WAITING = 10_000
_FOR_ALL = "game.paused", "level.end"  # which would come too late, if they waited


@dataclass
class PauseState:
    """All that a snapshot holds of pauses."""

    behind: int = 0  # how many ticks have been paused
    is_asked: bool = False
    holds: int = 0  # how many actions are holding it
    events: int = 0  # how many of the snapshot's events, from the first, wait for the world
    input: InputAtPause | None = None  # from the first paused tick until the next that isn't


class Pause:
    """It is the game's, but ends with each level."""

    def __init__(self, game: "Game") -> None:
        self.is_asked = False
        # Each hold is renewed in every tick, so one that an edit has taken away can't linger.
        self.holds = self._renewed = 0
        self._renewed_at: int | None = None
        self._game = game
        self._held: list[Event] = []
        self._input: InputAtPause | None = None
        self._has_warned = False

    @property
    def is_on(self) -> bool:
        """Whether the next tick is to be paused."""
        return self.is_asked or self.holds > 0

    def hold(self, *, is_new: bool) -> None:
        """Counts an action that holds the pause in this tick."""
        tick = self._game.clock.tick
        self._renewed = 1 + (self._renewed if self._renewed_at == tick else 0)
        self._renewed_at = tick
        self.holds = max(self.holds + is_new, self._renewed)

    def let_go(self, held_at: int) -> None:
        """Drops the hold that was last counted at a tick."""
        self.holds = max(self.holds - 1, 0)
        if held_at == self._renewed_at:
            self._renewed -= 1

    def tick(self) -> None:
        """Runs a paused tick, up to its requests."""
        game = self._game
        world, clock = game.world, game.world_clock
        if not clock._is_stopped:
            self._input = set_input_aside(game.input._door, game.clock.tick)
            game._pending.insert(0, Event("game.paused"))
        game.clock.tick += 1
        clock._is_stopped, clock._behind = True, clock._behind + 1
        known, spawned = len(game._pending), world._serial
        game.input._door.begin_tick()
        passing = [each for each in game._pending[known:] if is_input(each)]
        world._systems.announce()
        news = game._tape.news() if game._tape else game._news()
        events, game._pending = deque(game._pending + news), []

        def is_for_all(event: Event) -> bool:
            if event.name in _FOR_ALL:
                return True
            if not any(event is each for each in passing):
                self._keep(event)
            return False

        try:
            world._schedule.run_paused(events, is_for_all, world._bury)
        finally:
            game._pending[:0] = events
        self.holds = self._renewed if self._renewed_at == game.clock.tick else 0
        world._jobs.drop_uncollected()
        if world._serial != spawned:
            world._systems.settle()
        world._systems.step_paused()

    def _keep(self, event: Event) -> None:
        if not self._game._schedule.may_rest(event.to):
            return
        if event.name.startswith("settings.changed") and event in self._held:
            return  # a slider sends one at every tick
        if len(self._held) < MAX_WAITING or not self._has_its_like(event):
            self._held.append(event)
        elif not self._has_warned:
            self._has_warned = True
            logging.getLogger("wirework").warning(
                f"{MAX_WAITING:,} events wait for the paused world, so further repeats are "
                "dropped, such as %r. Send them only to graphs that are `while_paused`",
                event.name,
            )

    def _has_its_like(self, event: Event) -> bool:
        return any(each[:2] == event[:2] for each in reversed(self._held))

    def resume(self) -> None:
        """Begins the first tick after a pause, up to its input."""
        game = self._game
        game.world_clock._is_stopped = False
        game._schedule.resume()
        game._pending[:0] = [*(Held(*each) for each in self._held), Event("game.resumed")]
        before, self._held, self._input = self._input, [], None
        resume_input(game, before or InputAtPause())

    def end(self) -> None:
        """Forgets the pause of a level that is over."""
        self.restore(PauseState(self._game.world_clock._behind))

    def events(self) -> list[Event]:
        """Those that wait for the world, and then those that wait for the next tick."""
        return self._held + self._game._pending

    def state(self) -> PauseState:
        """For a snapshot that has `events`."""
        behind = self._game.world_clock._behind
        return PauseState(behind, self.is_asked, self.holds, len(self._held), self._input)

    def restore(self, state: PauseState) -> None:
        """Once the game has its own clock back, and all of `events` are pending."""
        game, clock = self._game, self._game.world_clock
        clock.tick, clock._behind = game.clock.tick - state.behind, state.behind
        clock._is_stopped = state.input is not None
        self.is_asked, self.holds, self._renewed_at = state.is_asked, state.holds, None
        self._held, game._pending = game._pending[: state.events], game._pending[state.events :]
        self._input = state.input
